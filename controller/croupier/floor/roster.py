"""Writes the roster, which tells the pit who may do what and what each table should run."""

from collections.abc import Collection

from croupier.config.floor import PIT, FloorConfig
from croupier.config.roster import Approved, Member, Roster


def roster_of(
    config: FloorConfig, approved: dict[str, Approved] | None = None, certificate_ends_ms: int | None = None
) -> Roster:
    people = {
        each.name: Member(role=each.role, tables=None if each.everywhere else each.tables) for each in config.people
    }
    people |= {
        table.display_account: Member(role="dealer", tables=[table.id]) for table in config.tables if not table.sign_in
    }
    return Roster(
        sign_in={table.id: table.sign_in for table in config.tables},
        names={name: member.tables for name, member in people.items() if member.role in ("dealer", "supervisor")},
        people=people | {PIT: Member(role="pit")},
        approved=approved or {},
        certificate_ends_ms=certificate_ends_ms,
    )


def also_approving(wanted: Roster, installed: Roster | None, tables: Collection[str], *, staff: bool = True) -> Roster:
    """Gives the wanted roster. For the tables that have yet to change, it also approves what the installed one does.

    Without `staff`, their old people are not approved, so a table that still admits someone who has left shows.
    """
    kinds = ("software", "settings", "staff") if staff else ("software", "settings")
    approved = dict(wanted.approved)
    for table, before in installed.approved.items() if installed else ():
        if table in tables:
            lists = {kind: _both(getattr(before, kind), getattr(approved[table], kind)) for kind in kinds}
            ceilings = (before.ceiling, approved[table].ceiling)
            ceiling = None if None in ceilings else max(filter(None, ceilings))
            approved[table] = approved[table].model_copy(update=lists | {"ceiling": ceiling})
    return wanted.model_copy(update={"approved": approved})


def _both(old: list[str], new: list[str]) -> list[str]:
    """An empty list approves anything."""
    return [*(each for each in old if each not in new), *new] if old and new else []
