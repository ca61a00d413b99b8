"""The pit's own alarms: that a table's record cannot be taken on trust, or that its staff need looking into."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Final, Literal

from croupier.messages.story import printable
from croupier.money import said
from croupier.pit.archive.engines.database import UnavailableError
from croupier.pit.archive.news import Stream
from croupier.pit.archive.reads import of_round, trays
from croupier.pit.archive.writer import Archive, PitAlarm
from croupier.pit.recording.clocks import ClockFault
from croupier.words import Words, _

log = logging.getLogger(__name__)

TableAlarmCode = (
    Literal["event_differs", "chain_differs", "rolled_back", "journal_changed", "events_missing", "two_tables"]
    | Literal["large_adjustment", "dealer_unlisted", "no_dealer", "dealer_at_two_tables"]
    | Literal["one_signature", "large_cash", "tray_differs", "sender_unlisted", "not_approved"]
    | ClockFault
)

OF_STAFF: Final[dict[str, Words]] = {
    "large_adjustment": _("Large adjustment"),
    "dealer_unlisted": _("Dealer not on the floor"),
    "no_dealer": _("Dealt under no name"),
    "dealer_at_two_tables": _("Dealer at two tables"),
    "one_signature": _("One signature"),
    "large_cash": _("Large cash"),
    "tray_differs": _("Tray differs"),
    "sender_unlisted": _("Name not on the roster"),
    "not_approved": _("Not approved"),
}

WORDS: Final[dict[str, Words]] = {
    "event_differs": _(
        "Event {seq} came again, and was different. Both are kept. Secure the table’s journal and verify it."
    ),
    "chain_differs": _("The journal no longer matches the head published with event {seq}. Secure it and verify it."),
    "rolled_back": _(
        "The journal has gone back to event {seq}. The archive keeps what followed. Find out who restored it."
    ),
    "journal_changed": _(
        "The table has left journal {journal}, after event {seq}. Find out why, and keep the old file."
    ),
    "events_missing": _(
        "Events from {seq} on cannot be had from the table. Verify its journal, and check its release."
    ),
    "two_tables": _(
        "Two tables have this id, so nothing is sent to either from here. Have a technician give each its own id and "
        "journal."
    ),
    "clock_forward": _(
        "The table’s clock jumped forward before event {seq}, or the pit’s jumped back. Rounds may be misdated. Check "
        "both."
    ),
    "clock_back": _(
        "The table’s clock jumped back before event {seq}, or the pit’s jumped forward. Rounds may be misdated. Check "
        "both."
    ),
    "clock_differs": _(
        "At event {seq}, the table’s clock was over a minute from the pit’s. Rounds may be misdated. Check both."
    ),
    "large_adjustment": _(
        "The adjustments of round {round} move {total} {currency}. They were made by {names}, so another supervisor "
        "must check them."
    ),
    "dealer_unlisted": _(
        "Round {round} was dealt under the name of {dealer}, who is not on the floor’s list for this table. Sign them "
        "off, and find out who is dealing."
    ),
    "no_dealer": _("Round {round} was dealt with nobody signed on. Find out who is dealing, and have them sign on."),
    "dealer_at_two_tables": _(
        "{dealer} signed on here while still signed on at {other}. Sign them off where they are not dealing."
    ),
    "one_signature": _(
        "{name} made an entry in the ledger with no other person signed on as dealer. Have a second person check it."
    ),
    "large_cash": _(
        "Entry {entry} brings one player’s buy-ins to {total} {currency} within 24 hours. See the sheet of buy-ins, "
        "and make any report that the law requires."
    ),
    "tray_differs": _(
        "The tray was counted at {counted} {currency} in entry {entry}, and the pit’s records give {due}. The table no "
        "longer knows what came before. Check the counts and the slips."
    ),
    "sender_unlisted": _(
        "A command came from {sender}, whom the roster does not have in that role at this table. Suspend that name, "
        "check what was done, and have a technician update this table."
    ),
    "not_approved": _("{what} See Versions, and have a technician find out who changed it, or why it was missed."),
}

_NOT_APPROVED: Final = {
    "software": _("This table’s software is not the approved one."),
    "settings": _("This table’s settings are not the approved ones."),
    "staff": _("This table’s staff list is not the approved one."),
    "limits": _("This table’s maximum bet is above its approved ceiling."),
}


def words_of(alarm: PitAlarm) -> Words:
    if alarm.code == "not_approved":
        return WORDS[alarm.code].fill(what=_NOT_APPROVED[alarm.about["what"]])
    about = {name: Words(**each) if isinstance(each, dict) else each for name, each in alarm.about.items()}
    return WORDS[alarm.code].fill(**{**about, "seq": alarm.seq, "journal": alarm.journal, "round": alarm.round})


def about_adjustments(made: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """What the text of a `large_adjustment` names. It grows with each adjustment, so the alarm's record lacks it."""
    made_by = sorted({each["by"] for each in made})
    total = said(sum(abs(each["amount"]) for each in made), made[0]["decimals"])
    names = ", ".join(each.removeprefix("supervisor/") for each in made_by)
    return {"made_by": made_by, "names": names, "total": total, "currency": made[0]["currency"]}


class AlarmsAboutTable:
    """The pit's open alarms about one table. There is at most one for each code, dealer or adjusted round."""

    def __init__(self, archive: Archive, table: str) -> None:
        self._archive, self._table = archive, table
        self.open: list[PitAlarm] = []

    def recall(self) -> None:
        """Reads the open alarms from the archive, after storing any that were raised while it was out of reach."""
        # The alarms about staff will be found again as their events are fetched.
        for alarm in [each for each in self.open if each.code not in OF_STAFF]:
            stream = self._archive.stream(self._table, alarm.journal)
            if stream and not self._archive.was_alarmed(stream, alarm.code, alarm.seq):
                self._store(stream, alarm.code, alarm.seq)
        self.open = self._load()

    def raise_(self, stream: Stream, code: TableAlarmCode, seq: int) -> None:
        if any(alarm.code == code for alarm in self.open):
            return
        unstored = PitAlarm(
            -1 - len(self.open), code, stream.journal, seq, self._archive.clock_ms(), stream.id, None, {}
        )
        log.warning("ALARM %s on table %s. %s", code, self._table, words_of(unstored).en)
        self.open = [*self.open, unstored]
        with suppress(UnavailableError):
            self._store(stream, code, seq)
            self.open = self._load()

    def raise_once(self, stream: Stream, code: TableAlarmCode, seq: int) -> None:
        """Raises it, unless that event has had this alarm already."""
        if not self._has_had(stream, code, seq):
            self.raise_(stream, code, seq)

    def raise_about(self, stream: Stream, code: TableAlarmCode, seq: int, round_: int | None, **about: object) -> None:
        """Raises an alarm that names its details, unless that event has had one."""
        self._archive.chain.lock()
        if not self._has_had(stream, code, seq):
            self.raise_unless_open(stream, code, seq, round_, **about)

    def raise_unless_open(
        self, stream: Stream, code: TableAlarmCode, seq: int, round_: int | None, **about: object
    ) -> None:
        """Raises it, unless an alarm is open about the same thing, or about the same round's adjustments."""
        self._archive.chain.lock()
        self.recall()
        same = (each for each in self.open if each.code == code and about.items() <= each.about.items())
        if not any(about or (each.stream, each.round) == (stream.id, round_) for each in same):
            self._archive.raise_alarm(stream, code, seq, round_, **about)
            self.open = self._load()
            log.warning("ALARM %s on table %s. %s", code, self._table, printable(words_of(self.open[-1]).en))

    def acknowledge(self, alarm: int, by: str, reason: str) -> bool:
        """Gives False if it is not open, or is about an adjustment of their own."""
        self.recall()  # Another pit may just have answered it.
        found = next((each for each in self.open if each.id == alarm), None)
        if found is None or by in found.about.get("made_by", ()):
            return False
        self._archive.acknowledge(found, by, reason)
        self.open = self._load()
        return True

    def _has_had(self, stream: Stream, code: TableAlarmCode, seq: int) -> bool:
        """A restored journal uses its numbers again, so an alarm from before the restore was about another event."""
        restored_at = trays.record_of_restore(self._archive.restores(stream), seq)
        return self._archive.was_alarmed(stream, code, seq, restored_at)

    def _store(self, stream: Stream, code: str, seq: int) -> None:
        """Stores it, unless another pit has seen the same."""
        self._archive.chain.lock()
        if all(alarm.code != code for alarm in self._archive.open_alarms(self._table)):
            self._archive.raise_alarm(stream, code, seq)

    def _load(self) -> list[PitAlarm]:
        return list(filter(None, map(self._with_any_adjustments, self._archive.open_alarms(self._table))))

    def _with_any_adjustments(self, alarm: PitAlarm) -> PitAlarm | None:
        """Fills in what a `large_adjustment` is about. Gives None if another pit has just acknowledged it."""
        if alarm.code != "large_adjustment":
            return alarm
        made = of_round.unanswered_adjustments(self._archive.db, alarm.stream, alarm.round or 0)
        return alarm._replace(about=about_adjustments(made)) if made else None
