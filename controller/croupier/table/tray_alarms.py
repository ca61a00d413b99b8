"""`tray_differs` and `tray_unchecked`: which of the ledger's counts call for one, as the entries now stand."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from croupier.money import said
from croupier.table.alarms import Alarms
from croupier.table.ledger import Ledger
from croupier.words import Words, _


class _Finding(NamedTuple):
    amount: int
    is_exact: bool  # False if a stake was unknown, so that the tray differs by this much or more


@contextmanager
def judging(ledger: Ledger, tolerance: int, alarms: Alarms, by: str) -> Iterator[None]:
    """Around a change to the ledger. A count that it bears on loses its alarm, and gets another if it still differs."""
    before = _findings(ledger, tolerance)
    yield
    after = _findings(ledger, tolerance)
    # A new count changes no earlier one, though the oldest may be forgotten and merge with the next.
    for count in after.keys() - before.keys() or after:
        was, found = before.get(count), after[count]
        if (found and found.amount) == (was and was.amount):
            continue
        raised = ledger.alarm_of(count)
        alarms.clear((alarm for alarm in alarms.open if alarm.id == raised), by)
        if found:
            if ledger.follows_a_restore(count):
                alarms.raise_("tray_unchecked", amount=found.amount)
            else:
                alarms.raise_("tray_differs", detail=_told(ledger, count, found), amount=found.amount)
            ledger.note_alarm(count, alarms.last_id)


def _findings(ledger: Ledger, tolerance: int) -> dict[int | None, _Finding | None]:
    """By each count's entry, where None is the opening.

    A variance is raised at the count that finds it, and small ones once they add up. Nothing is paid from a closed
    tray, so no tolerance applies to the opening.
    """
    while_closed = ledger.while_closed if ledger.book.entries else None
    findings: dict[int | None, _Finding | None] = {
        None: _Finding(while_closed, is_exact=True) if while_closed else None
    }
    so_far, all_exact = 0, True
    for count, stretch in ledger.stretches().items():
        amount, is_exact = stretch.unexplained or 0, stretch.variance is not None
        if ledger.follows_a_restore(count):  # Forgotten play may explain any amount, so it adds to no later finding.
            findings[count] = _Finding(amount, is_exact) if abs(amount) > tolerance else None
            continue
        all_exact &= is_exact
        if abs(amount) > tolerance:
            findings[count] = _Finding(amount, is_exact)
        else:
            crosses = abs(so_far + amount) > tolerance >= abs(so_far)
            findings[count] = _Finding(so_far + amount, all_exact) if crosses else None
        so_far += amount
    return findings


def _told(ledger: Ledger, count: int | None, found: _Finding) -> Words:
    over = found.amount > 0
    if count is None:
        told = (
            _("It opened {amount} over its last close.") if over else _("It opened {amount} short of its last close.")
        )
    elif found.is_exact:
        told = _("It is {amount} over.") if over else _("It is {amount} short.")
    else:
        told = _("It is at least {amount} over.") if over else _("It is at least {amount} short.")
    told = told.fill(amount=said(abs(found.amount), ledger.book.decimals))
    is_earlier = count is not None and count != ledger.book.counts[-1].entry
    return told + _("That is at the count of entry {entry}.", entry=count) if is_earlier else told
