"""The archive in a PostgreSQL database, which several pits may share.

Writes wait and go out together, with the next read or the commit, so a transaction costs the same few round trips
however much it holds. After any failure the connection is of no more use, and the caller makes another.
"""

import itertools
import math
import re
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from operator import itemgetter
from typing import Any, Final

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Dumper, Loader
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.types.numeric import Int8BinaryDumper

from croupier.config.archive import Server
from croupier.journal.records import JournalError
from croupier.pit.archive.engines import day_figures
from croupier.pit.archive.engines.database import DatabaseEngine, RefusedError, SqlRow, UnavailableError, Values
from croupier.pit.archive.engines.hang_up import HangUp
from croupier.pit.archive.engines.views import VERSION_OF_VIEWS, VIEWS
from croupier.pit.archive.records import COLUMNS

PATIENCE_S: Final = 10.0  # A pit waits this long for any one answer.
TURN_MS: Final = 5000  # A pit waits this long for another. It then connects again, and ends that one's connection.

_AT_ONCE: Final = 2000  # A scan fetches this many rows at a time, and this many statements may wait.
_CHAIN_LOCK: Final = int.from_bytes(b"CRAR")
_TABLE_LOCKS: Final = _CHAIN_LOCK << 32

# A URL may say otherwise.
_DEFAULTS: Final = {
    "application_name": "croupier",
    "connect_timeout": 3,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "tcp_user_timeout": 10_000,
}
_SESSION: Final = """SET search_path = croupier; SET jit = off; SET statement_timeout = 0;
    SET default_transaction_isolation = 'read committed'; SET idle_in_transaction_session_timeout = 0;
    SELECT set_config(name, '0', false) FROM pg_settings
    WHERE name IN ('idle_session_timeout', 'transaction_timeout')"""
# A pit whose computer dies must give up its locks. And a plan made while a table is small must do when it has grown.
_OF_A_PIT: Final = """SET application_name = 'croupier pit'; SET lock_timeout = {turn_ms}; SET tcp_user_timeout = '3s';
    SET tcp_keepalives_idle = 2; SET tcp_keepalives_interval = 1; SET enable_seqscan = off"""
# So must one that has frozen. The server's own limit on idle transactions does not run during a pipeline or a COPY.
_EVICT: Final = """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND application_name = 'croupier pit'
      AND xact_start IS NOT NULL AND wait_event = 'ClientRead' AND state_change < now() - interval '{turn_ms} ms'"""

# A failure to connect carries no code. These are the causes that no waiting mends, each with its remedy. Any other may
# pass, as a failover or a full server does. So may one that the server gives in another language, which is then logged.
_REFUSALS: Final = {
    r"authentication failed|no password supplied|is not permitted to log in": "the account and its password file",
    r"(?:database|role) \S+ does not exist|permission denied for database": "the URL, and the account's rights",
    r"pg_hba\.conf": "the server's pg_hba.conf, and sslmode in the URL",
    r"certificate|does not support SSL": "sslmode and sslrootcert in the URL, and the server's certificate",
    r"invalid \w+ value|invalid (?:integer value|port number)|could not match \d+": "the URL",
}

_LEASES: Final = """CREATE TABLE IF NOT EXISTS leases (
    duty TEXT PRIMARY KEY, holder TEXT NOT NULL, until_ms INTEGER NOT NULL
)"""
_TEXT: Final = psycopg.postgres.types["text"].oid
_PASSING: Final = (psycopg.OperationalError, psycopg.errors.ReadOnlySqlTransaction)

_DIALECT: Final = {
    "INTEGER": "BIGINT",
    "TEXT": 'TEXT COLLATE "C"',
    "BLOB": "BYTEA",
    "TOTAL": "NUMERIC",
    "total": "sum",
}
_HINT: Final = r"(?P<hint>WITHOUT ROWID|INDEXED BY \w+|NOT INDEXED)"
_TO_TRANSLATE: Final = re.compile(rf"'[^']*'|\?|(?<!:):\w+|\b(?:INTEGER|TEXT|BLOB|TOTAL)\b|\btotal(?=\()|{_HINT}")


class _TextDumper(Dumper):
    """PostgreSQL's text cannot hold NUL. This escape can be undone, and keeps the order in which texts sort."""

    oid = _TEXT

    def dump(self, obj: str) -> bytes:
        return obj.encode(errors="replace").replace(b"\1", b"\1\2").replace(b"\0", b"\1\1")


def _unescaped(rows: list[SqlRow], described: Sequence[psycopg.Column] | None) -> list[SqlRow]:
    """Undoes `_TextDumper`'s escape. Hardly any text has one, and looking by column spares a call for every cell."""
    columns = (map(itemgetter(at), rows) for at, column in enumerate(described or ()) if column.type_code == _TEXT)
    if not any("\1" in "".join(filter(None, column)) for column in columns):
        return rows
    return [
        tuple(cell.replace("\1\1", "\0").replace("\1\2", "\1") if isinstance(cell, str) else cell for cell in row)
        for row in rows
    ]


class _TotalLoader(Loader):
    def load(self, data: Buffer) -> int | float:
        text = bytes(data)
        return int(text) if text.lstrip(b"-").isdigit() else float(text)


class Postgres(DatabaseEngine):
    remedy = (
        "Keep a dump of it as evidence. To go on, restore a backup, or name an empty database and the pit will fill a "
        "new archive from the tables' journals."
    )

    def __init__(self, server: Server, *, writes: bool, is_a_pits: bool = False) -> None:
        self.name, self._is_a_pits = server.url, is_a_pits
        self._connection = _connect(server, writes=writes)
        self._hang_up = HangUp(self._connection.fileno(), PATIENCE_S if is_a_pits else math.inf)
        self._cursor, self._scans = psycopg.RawCursor(self._connection), itertools.count()
        self._waiting: list[tuple[str, Sequence[object]]] = []
        self._in_transaction = self._is_marked = False
        self._fault: str | None = None

    def close(self) -> None:
        self._hang_up.close()
        self._connection.close()

    def script(self, statements: str) -> None:
        """Runs statements that are already in PostgreSQL's dialect."""
        with self._talking():
            self._send()
            self._cursor.execute(statements, prepare=False)

    def begin(self, mode: str = "") -> None:
        if not self._in_transaction:
            self._in_transaction = True
            self.write(f"BEGIN {mode}")

    def rows(self, query: str, values: Values = ()) -> list[SqlRow]:
        with self._talking():
            self._waiting.append(_bound(query, values))
            self._send()
            return _unescaped(self._cursor.fetchall(), self._cursor.description)

    def looked_up(self, query: str, values: Values = ()) -> list[SqlRow]:
        """The planner takes a range between two columns for a ninth of the table, and would then read it all."""
        others = ["enable_hashjoin", "enable_mergejoin"]
        if not self._is_a_pits:  # A pit has it off for good, and DEFAULT would turn it on.
            others.append("enable_seqscan")
        self.begin()
        for plan in others:
            self.write(f"SET LOCAL {plan} = off")
        rows = self.rows(query, values)
        for plan in others:
            self.write(f"SET LOCAL {plan} = DEFAULT")
        return rows

    def scan(self, query: str, values: Values = ()) -> Iterator[SqlRow]:
        self.begin()
        with self._talking():
            self._send()
            cursor = psycopg.RawServerCursor(self._connection, f"scan_{next(self._scans)}")
            cursor.execute(*_bound(query, values))
        try:
            while True:
                with self._talking():
                    rows = _unescaped(cursor.fetchmany(_AT_ONCE), cursor.description)
                yield from rows
                if len(rows) < _AT_ONCE:
                    return
        finally:
            with suppress(psycopg.Error), self._hang_up:
                cursor.close()

    def write(self, statement: str, values: Values = ()) -> None:
        self._waiting.append(_bound(statement, values))
        if len(self._waiting) >= _AT_ONCE:
            with self._talking():
                self._send()

    def stored_format(self) -> int | None:
        self._is_marked = self._is_marked or self.has_table("format")
        return int(self.value("SELECT coalesce(max(version), 0) FROM format")) if self._is_marked else None

    def mark_as_archive(self, format_: int) -> None:
        if (encoding := self._connection.info.parameter_status("server_encoding")) != "UTF8":
            raise JournalError(f"{self.name} is encoded in {encoding}. Make the database with `createdb -E UTF8`.")
        self.script("CREATE SCHEMA IF NOT EXISTS croupier")
        self.create("CREATE TABLE format (version INTEGER NOT NULL)")
        self.write("INSERT INTO format VALUES (?)", (format_,))

    def create(self, statement: str) -> None:
        self.script(_translated(statement)[0])

    def add_views(self) -> None:
        """They are made again only if one has changed or gone, since a report that reads one keeps the pit waiting."""
        views = ";".join(f"CREATE OR REPLACE VIEW croupier_reports.{name} AS {VIEWS[name]}" for name in VIEWS)
        views = re.sub(_HINT, "", views)
        version = f"version {zlib.crc32(views.encode()):08x}"
        made = self.value(VERSION_OF_VIEWS)
        if made != version or not all(self._has("croupier_reports", name) for name in VIEWS):
            for statement in (*day_figures.SCHEMA, _LEASES):
                self.create(statement)
            self.script("CREATE SCHEMA IF NOT EXISTS croupier_reports")
            self.script(f"{views}; COMMENT ON SCHEMA croupier_reports IS '{version}'")

    def drop_views(self) -> None:
        self.script(f"DROP VIEW IF EXISTS {', '.join(f'croupier_reports.{name}' for name in VIEWS)}")
        self.script("COMMENT ON SCHEMA croupier_reports IS NULL")

    def drop(self, table: str) -> None:
        self.script(f"DROP TABLE IF EXISTS {table} CASCADE")

    def lease(self, duty: str, holder: str, now_ms: int, until_ms: int) -> bool:
        query = """INSERT INTO leases VALUES (?, ?, ?) ON CONFLICT (duty) DO UPDATE
            SET holder = excluded.holder, until_ms = excluded.until_ms
            WHERE leases.holder = excluded.holder OR leases.until_ms <= ? RETURNING 1"""
        return bool(self.rows(query, (duty, holder, until_ms, now_ms)))

    def has_table(self, name: str) -> bool:
        return self._has("croupier", name)

    def insert_records(self, records: Sequence[SqlRow]) -> None:
        with self._talking():
            self._send()
            with self._cursor.copy(f"COPY records ({COLUMNS}) FROM STDIN") as copy:
                for record in records:
                    copy.write_row(record)

    def claim(self, tables: Collection[str]) -> None:
        if tables:
            self.begin()
            # Every pit takes them in the same order, so that no two can wait for each other.
            keys = sorted({_TABLE_LOCKS + zlib.crc32(table.encode()) for table in tables})
            listed = "unnest(CAST(string_to_array(?, ' ') AS BIGINT[])) AS key"
            self.write(f"SELECT count(pg_advisory_xact_lock(key)) FROM {listed}", (" ".join(map(str, keys)),))

    def lock(self) -> None:
        self.begin()
        self.write("SELECT pg_advisory_xact_lock(?)", (_CHAIN_LOCK,))

    def commit(self) -> None:
        if self._in_transaction:
            self._in_transaction = False
            self.write("COMMIT")
        with self._talking():
            self._send()

    def check_structure(self) -> None:
        """That is for the server's own `pg_amcheck`."""

    def _has(self, schema: str, name: str) -> bool:
        query = """SELECT 1 FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
                   WHERE nspname = ? AND relname = ?"""
        return bool(self.rows(query, (schema, name)))

    def _send(self) -> None:
        waiting, self._waiting = self._waiting, []
        if len(waiting) == 1:
            self._cursor.execute(*waiting[0])
        elif waiting:
            with self._connection.pipeline():
                for statement, values in waiting:
                    self._cursor.execute(statement, values)

    @contextmanager
    def _talking(self) -> Iterator[None]:
        if self._fault:
            raise UnavailableError(self._fault)
        try:
            with self._hang_up:
                yield
        except (psycopg.errors.UndefinedTable, psycopg.errors.UndefinedColumn) as error:
            raise self.damaged(_cause(error)) from None
        except psycopg.Error as error:
            cause = "it has stopped answering" if self._hang_up.done else _cause(error)
            lost = self._connection.broken or isinstance(error, _PASSING)
            remedy = (
                "Check the server and the network." if lost else "Check the account's rights, and the server's log."
            )
            self._fault = f"{self.name} cannot be used: {cause}. {remedy}"
            raise (UnavailableError if lost else RefusedError)(self._fault) from None


@contextmanager
def writing(server: Server, *, beside_others: bool) -> Iterator[Postgres]:
    """A writer that others wait for is held to time limits."""
    with closing(Postgres(server, writes=True, is_a_pits=beside_others)) as db:
        db.script(f"{_SESSION}; {_OF_A_PIT}; {_EVICT}".format(turn_ms=TURN_MS) if beside_others else _SESSION)
        yield db


@contextmanager
def reading(server: Server) -> Iterator[Postgres]:
    with closing(Postgres(server, writes=False)) as db:
        db.script(_SESSION)
        db.begin("ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield db


def _connect(server: Server, *, writes: bool) -> psycopg.Connection[SqlRow]:
    """Connects to the primary, if the URL has several hosts.

    Only a reader may use a standby, and only one that is named alone.
    """
    try:
        options: dict[str, Any] = _DEFAULTS | {"target_session_attrs": "read-write"}
        options |= conninfo_to_dict(server.url) | {"client_encoding": "UTF8"}
        if not writes and "," not in options.get("host", ""):
            options["target_session_attrs"] = "any"
        connection = psycopg.connect(make_conninfo(**options), password=server.password, autocommit=True)
    except psycopg.OperationalError as error:
        raise _not_connected(server, str(error)) from None
    except psycopg.Error as error:
        raise RefusedError(f"{server} cannot be opened: {_cause(error)}. Check the URL.") from None
    for kind, dumper in ((str, _TextDumper), (int, Int8BinaryDumper)):
        connection.adapters.register_dumper(kind, dumper)
    connection.adapters.register_loader("numeric", _TotalLoader)
    return connection


def _not_connected(server: Server, message: str) -> UnavailableError:
    """The message has a line for each host, and for each way in which it was tried."""
    lines = [line.strip(" -\t.") for line in message.splitlines()]
    for sign, remedy in _REFUSALS.items():
        if cause := next((line for line in lines if re.search(sign, line)), None):
            return RefusedError(f"{server} cannot be opened: {cause}. Check {remedy}.")
    return UnavailableError(
        f"{server} cannot be reached: {lines[0]}. Check the network, and that a primary is up and has room."
    )


def _cause(error: psycopg.Error) -> str:
    """The first line only: the others may quote a row."""
    return str(error).strip().partition("\n")[0].rstrip(".")


def _bound(query: str, values: Values) -> tuple[str, list[object]]:
    text, names = _translated(query)
    given = [values[name] for name in names] if isinstance(values, Mapping) else values
    return text, [int(value) if value is True or value is False else value for value in given]


@lru_cache(1024)
def _translated(query: str) -> tuple[str, list[str]]:
    """Translates a query, and gives the names of its values in the order of their numbers."""
    names: list[str] = []

    def translate(word: re.Match[str]) -> str:
        if word[0] == "?" or (word[0][0] == ":" and word[0][1:] not in names):
            names.append(word[0][1:])
            return f"${len(names)}"
        if word[0][0] == ":":
            return f"${names.index(word[0][1:]) + 1}"
        return "" if word["hint"] else _DIALECT.get(word[0], word[0])

    return _TO_TRANSLATE.sub(translate, query), names
