"""For the pages of staff and of versions: the roster, what each table says that it runs, and their history."""

from collections.abc import Iterator
from typing import Any, Final

from iso4217 import Currency

from croupier.config.roster import Approved, Roster
from croupier.journal.times import now_ms
from croupier.money import said
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.reads import administration, lookup
from croupier.pit.archive.reads.administration import FINGERPRINTS, NotedRecord, short_text
from croupier.pit.oversight.approval import differing
from croupier.pit.reports.queries import Gaps, Query, period_of
from croupier.words import Words, verbatim

MAX_HISTORY: Final = 2000

_OF_HISTORY: Final = ("table_started", "settings_changed", "staff_changed", "roster", "suspension")
_NO_ROSTER: Final = Roster(sign_in={}, names={})


def staff(db: Database, _query: Query, _gaps: Gaps = ()) -> dict[str, Any]:
    """Someone who has left the roster is listed for as long as they are suspended."""
    roster, last_words = _roster_in(administration.roster_before(db, 2**53)), administration.last_words(db)
    screens = {f"{table}-display" for table in roster.sign_in}
    people = {name: each for name, each in roster.people.items() if each.role != "pit" and name not in screens}
    suspended = {name: each.body | {"at_ms": each.at_ms} for name, each in last_words.items() if each.body["suspended"]}
    return {"people": people, "suspended": suspended}


def versions(db: Database, query: Query, gaps: Gaps = ()) -> dict[str, Any]:
    period, roster = period_of(db, query), _roster_in(administration.roster_before(db, 2**53))
    in_use = {each.table: each for each in lookup.journals(db, period.table)}
    listed = [table for table in roster.sign_in if period.table in (None, table)]
    tables = []
    for table in dict.fromkeys((*listed, *in_use)):
        last = administration.reported(db, in_use[table].stream) if table in in_use else None
        told, approved = last._asdict() if last else {}, roster.approved.get(table)
        judged = {"approved": approved, "differs": differing(told, approved), "ceiling": _ceiling(approved)}
        tables.append({"table": table, "reported": told, **judged})
    noted = administration.history(db, _OF_HISTORY, period.from_ms, period.to_ms, period.table, MAX_HISTORY + 1)
    history = [line for each in noted[:MAX_HISTORY] for line in _lines(db, each, period.table)]
    about = {"from_ms": period.from_ms, "to_ms": period.to_ms, "as_of_ms": now_ms(), "cut": len(noted) > MAX_HISTORY}
    return about | staff(db, query) | {"tables": tables, "history": history, "gaps": [gap._asdict() for gap in gaps]}


def _lines(db: Database, noted: NotedRecord, table: str | None) -> Iterator[dict[str, Any]]:
    line, body = {"at_ms": noted.at_ms, "table": noted.table, "what": noted.what}, noted.body
    match noted.what:
        case "roster":
            before = _roster_in(administration.roster_before(db, noted.record))
            changes = _changes(before, _roster_in(noted))
            yield from (line | each for each in changes if table is None or each.get("table") in (None, table))
        case "suspension":
            yield line | body
        case "settings_changed":
            yield line | {"changes": body.get("changes") if isinstance(body.get("changes"), list) else []}
        case _:
            yield line | {name: short_text(body.get(name)) for name in ("journal", "version", *FINGERPRINTS)}


def _changes(old: Roster, new: Roster) -> Iterator[dict[str, Any]]:
    screens = {f"{table}-display" for table in (*old.sign_in, *new.sign_in)}
    for name in sorted((old.people.keys() | new.people.keys()) - screens):
        if old.people.get(name) != new.people.get(name):
            yield {"what": "person_listed", "person": name, "member": new.people.get(name)}
    for table, approved in new.approved.items():
        before = old.approved.get(table, Approved())
        if wanted := {name: each for name, each in _wanted(approved).items() if each != _wanted(before)[name]}:
            yield {"what": "approved", "table": table, **wanted}
        if approved.new_journal_ms != before.new_journal_ms and approved.new_journal_ms and table in old.sign_in:
            yield {"what": "new_journal_planned", "table": table}


def _wanted(approved: Approved) -> dict[str, object]:
    fingerprints = {name: next(reversed(getattr(approved, name)), None) for name in FINGERPRINTS}
    return {"version": approved.version, "ceiling": _ceiling(approved), **fingerprints}


def _ceiling(approved: Approved | None) -> Words | None:
    if approved is None or approved.ceiling is None or approved.currency is None:
        return None
    return said(approved.ceiling, Currency(approved.currency).exponent or 0) + verbatim(approved.currency)


def _roster_in(noted: NotedRecord | None) -> Roster:
    return Roster.model_validate(noted.body) if noted else _NO_ROSTER


ANSWERS: Final = {"staff": staff, "versions": versions}
