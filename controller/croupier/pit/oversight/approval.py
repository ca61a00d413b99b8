"""Whether a table runs what the roster approves: its software, its settings, its staff list, and its limits."""

from collections.abc import Mapping
from typing import Any, Final

from croupier.config.roster import Approved, Roster
from croupier.journal.times import epoch_ms
from croupier.pit.alarms.table_alarms import AlarmsAboutTable
from croupier.pit.archive.news import Stream
from croupier.pit.archive.reads import administration, of_staff
from croupier.pit.archive.reads.administration import FINGERPRINTS, short_text
from croupier.pit.archive.reads.batches import ENDLESS
from croupier.pit.archive.writer import Archive
from croupier.pit.oversight.house_policy import HousePolicy

JUDGED: Final = ("table_started", "staff_changed", "limits_changed", "round_started")

# A deployment replaces the roster straight after the tables restart, when word of their starts may be on its way.
_ON_ITS_WAY_MS: Final = 5000
_PLANNED_FOR_MS: Final = 7 * 86_400_000


def differing(said: Mapping[str, Any], approved: Approved | None) -> list[str]:
    """Names the fingerprints in `said` that are not approved. A table may be unable to read its staff list."""
    found = {name: said[name] for name in FINGERPRINTS if name in said and (said[name] or name != "staff")}
    return [name for name, each in found.items() if (listed := getattr(approved, name, [])) and each not in listed]


class Approval:
    """Compares one table with the roster."""

    def __init__(self, archive: Archive, alarms: AlarmsAboutTable, rules: HousePolicy) -> None:
        self._archive, self._alarms, self._rules = archive, alarms, rules
        self._reviewed: Roster | None = None
        self._to_review: Roster | None = None
        self._review_ms = 0

    def judge(self, stream: Stream, event: Mapping[str, Any], *, is_variant: bool) -> None:
        said, roster = _said_in(event), self._rules.roster
        if roster is None or not _amiss(said, roster, stream.table):
            return
        rosters = self._rules.rosters_since(self._archive, epoch_ms(event["time"]))
        if all(_amiss(said, each, stream.table) for each in rosters):
            # After a restore, an alarm with a higher `seq` is no longer about a later event.
            since = ENDLESS if is_variant else event["seq"]
            if event["type"] == "round_started":  # Every round gives the limits again, so any earlier alarm will do.
                since = 0
            self._raise(stream, event["seq"], since, said, rosters[0])

    def review(self, stream: Stream) -> bool:
        """Checks the table once for each roster, when the archive has all its events. It finds a table that was missed.

        Says whether it looked.
        """
        roster = self._rules.roster
        if roster is None or roster is self._reviewed:
            return False
        now_ms = self._archive.clock_ms()
        if roster is not self._to_review:
            self._to_review, self._review_ms = roster, now_ms + (_ON_ITS_WAY_MS if self._to_review else 0)
        if now_ms < self._review_ms:
            return False
        if stream.table in roster.approved and (last := administration.reported(self._archive.db, stream.id)):
            self._raise(stream, last.seq, last.seq, last._asdict(), roster)
        self._reviewed = roster
        return True

    def expects_to_leave(self, old: Stream) -> bool:
        """Whether the floor's list has lately given the table a new computer or game, which ends this journal."""
        roster = self._rules.latest_roster()
        approved = roster.approved.get(old.table) if roster else None
        if approved is None or (planned_ms := approved.new_journal_ms) is None:
            return False
        first_seen_ms = of_staff.first_seen_ms(self._archive.db, old.id)
        return first_seen_ms < planned_ms and self._archive.clock_ms() < planned_ms + _PLANNED_FOR_MS

    def _raise(self, stream: Stream, seq: int, since: int, said: Mapping[str, Any], roster: Roster) -> None:
        """Raises an alarm for each fault, unless it has had one at the event `since` or at a later one."""
        for what, (found, wanted) in _amiss(said, roster, stream.table).items():
            about = {"what": what, "found": found, "wanted": wanted}
            self._archive.chain.lock()
            earlier = of_staff.alarms_since(self._archive.db, stream.id, "not_approved", since)
            if not any(about.items() <= each.items() for each in earlier):
                self._alarms.raise_unless_open(stream, "not_approved", seq, None, **about)


def _said_in(event: Mapping[str, Any]) -> Mapping[str, Any]:
    match event["type"]:
        case "table_started":
            return {name: short_text(event.get(name)) for name in FINGERPRINTS}
        case "staff_changed":
            return {"staff": short_text(event.get("staff"))}
    limits = event.get("limits", event)
    return {"max_bet": limits["max_bet"], "currency": limits["currency"]}


def _amiss(said: Mapping[str, Any], roster: Roster, table: str) -> dict[str, tuple[str, str]]:
    """Gives what was found and what is wanted, for each thing that is not approved."""
    if (approved := roster.approved.get(table)) is None:
        return {}
    amiss = {name: (said[name] or "", getattr(approved, name)[-1]) for name in differing(said, approved)}
    comparable = approved.currency in (None, said.get("currency"))
    if approved.ceiling is not None and comparable and said.get("max_bet", 0) > approved.ceiling:
        amiss["limits"] = (str(said["max_bet"]), str(approved.ceiling))
    return amiss
