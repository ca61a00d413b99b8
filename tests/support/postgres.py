"""A PostgreSQL cluster of the test's own, on loopback, whose account `pit` needs its password."""

import hashlib
import hmac
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from base64 import b64encode
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg

from croupier.config.archive import Server
from tests.support.programs import find_program, reserved_port, wait_for

PASSWORD = "s3cret pa'ss:@/é"


def _quick_verifier():
    """The password as SCRAM stores it, but hashed once, since a client repeats the usual 4,096 times to connect."""
    salt = os.urandom(16)
    salted = hashlib.pbkdf2_hmac("sha256", PASSWORD.encode(), salt, 1)
    client, server = (hmac.digest(salted, name, "sha256") for name in (b"Client Key", b"Server Key"))
    parts = (b64encode(part).decode() for part in (salt, hashlib.sha256(client).digest(), server))
    return "SCRAM-SHA-256$1:{}${}:{}".format(*parts)


class Postgres(ExitStack):
    def __init__(self, *, durable=False, standby_of=None, tls=None, quick_sign_in=False):
        """Unless durable, it outlasts its own crash but not the computer's. With `tls`, it insists on TLS."""
        super().__init__()
        self.port, self.process, self._durable = reserved_port(), None, durable
        self._primary, self._tls = standby_of, tls
        self._password = _quick_verifier() if quick_sign_in else PASSWORD

    def __enter__(self):
        with ExitStack() as stack:
            # Not under pytest's folder, which only its owner can enter: the server refuses to run as root.
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="croupier-postgres-")))
            self._as_user = {"cwd": self.folder}
            if os.geteuid() == 0:
                nobody = pwd.getpwnam("nobody")
                shutil.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
                self._as_user |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            self._programs = Path(find_program("initdb")).resolve().parent
            self._copy_the_primary() if self._primary else self._initialize()
            stack.callback(self.stop)
            self.start()
            if not self._primary:
                self.admin(f"CREATE ROLE pit LOGIN PASSWORD {psycopg.sql.quote(self._password)}", "postgres")
                self.admin("CREATE DATABASE casino OWNER pit", "postgres")
            self.push(stack.pop_all())
        return self

    def _initialize(self):
        initdb = [self._programs / "initdb", "data", "-U", "admin", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(initdb, check=True, capture_output=True, **self._as_user)
        data, kind = self.folder / "data", "hostssl" if self._tls else "host"
        rules = f"local all,replication admin trust\n{kind} all all 127.0.0.1/32 scram-sha-256\n"
        (data / "pg_hba.conf").write_text(rules)
        for key, name in {"cert_file": "server.crt", "key_file": "server.key"}.items() if self._tls else ():
            shutil.copy(self._tls[key], data / name)
            (data / name).chmod(0o600)
            os.chown(data / name, data.stat().st_uid, data.stat().st_gid)

    def _copy_the_primary(self):
        source = ["-h", self._primary.folder, "-p", str(self._primary.port), "-U", "admin"]
        backup = [self._programs / "pg_basebackup", "-D", "data", "-R", "--no-sync", "--checkpoint=fast", *source]
        subprocess.run(backup, check=True, capture_output=True, **self._as_user)

    def start(self):
        settings = {"listen_addresses": "127.0.0.1", "port": self.port, "unix_socket_directories": self.folder}
        settings["ssl"] = "on" if self._tls else "off"
        if not self._durable:
            settings |= {"fsync": "off", "full_page_writes": "off", "shared_buffers": "32MB", "autovacuum": "off"}
        command = [self._programs / "postgres", "-D", "data", *(f"--{key}={value}" for key, value in settings.items())]
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(command, stderr=log, **self._as_user)
        wait_for(self._accepts, "PostgreSQL")

    def stop(self):
        """As in a crash: no client is warned, and the next start recovers."""
        if self.process:
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait()
            self.process = None

    def admin(self, statement, database="casino", role="admin"):
        address = f"host={self.folder} port={self.port} user=admin dbname={database} options=-crole={role}"
        with psycopg.connect(address, autocommit=True) as db:
            cursor = db.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def dump(self):
        command = [self._programs / "pg_dump", "-h", self.folder, "-p", str(self.port), "-U", "admin", "casino"]
        return subprocess.run([*command, "--no-owner"], check=True, capture_output=True).stdout

    def restore(self, dump):
        """In place of whatever archive is there."""
        self._empty()
        command = [self._programs / "psql", "-h", self.folder, "-p", str(self.port), "-U", "admin", "casino"]
        as_pit = b"SET ROLE pit;\n" + dump
        subprocess.run([*command, "-X", "-v", "ON_ERROR_STOP=1"], input=as_pit, check=True, capture_output=True)

    @contextmanager
    def database(self):
        """Emptied after use. Its `url` goes in a config, and its `password` in a file."""
        try:
            yield Server(f"postgresql://pit@127.0.0.1:{self.port}/casino", PASSWORD)
        finally:
            if not self.process:
                self.start()
            self._empty()
            # Otherwise a later test that crashes the server would wait for it to replay every earlier test's work.
            self.admin("CHECKPOINT")

    def _empty(self):
        self.admin(
            """SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'pit';
               DROP SCHEMA IF EXISTS croupier, croupier_reports CASCADE"""
        )

    def _accepts(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        address = f"host={self.folder} port={self.port} user=admin dbname=postgres"
        return psycopg.pq.PGconn.ping(address.encode()) == psycopg.pq.Ping.OK
