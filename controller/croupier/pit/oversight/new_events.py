"""Judging a table's new events for what no table can judge: large adjustments, names, and what is approved."""

from collections.abc import Mapping
from typing import Any, Final

from croupier.journal.times import epoch_ms
from croupier.messages.topics import MAX_NAME
from croupier.pit.alarms.table_alarms import AlarmsAboutTable, TableAlarmCode
from croupier.pit.archive.news import Stream
from croupier.pit.archive.reads import of_round, of_staff
from croupier.pit.archive.writer import Archive
from croupier.pit.oversight import approval
from croupier.pit.oversight.book_alarms import BookAlarms
from croupier.pit.oversight.forgetful_tables import ForgetfulTable
from croupier.pit.oversight.house_policy import CLOCKS_DIFFER_MS, HousePolicy

_DEVICES: Final = ("dealer/(key)", "dealer/(sensor)", "dealer/(shoe)")
# When the dealer who is signed on makes these, the alarm about their stint covers them.
_OF_DEALING: Final = (
    *("bet_keyed", "decision_made", "dealer_intervened", "play_resumed", "question_answered"),
    *("action_refused", "shoe_changed", "bet_followed", "win_keyed", "round_revised", "round_adjusted"),
)


class Oversight:
    """Judges one table's events. It is given each event once, when the archive first keeps it."""

    def __init__(self, archive: Archive, alarms: AlarmsAboutTable, rules: HousePolicy) -> None:
        self._archive, self._alarms, self._rules = archive, alarms, rules
        self.approval = approval.Approval(archive, alarms, rules)
        self._books = BookAlarms(archive, alarms, rules.alert_cash)
        self.forgetful = ForgetfulTable(archive, self._books)
        self._known_ms = 0
        # This is the last round that was found under a wrong name: its stream, that name, and its number.
        self._last: tuple[int, str | None, int] | None = None

    def judge(self, stream: Stream, event: Mapping[str, Any], at_ms: int, *, is_variant: bool) -> None:
        """A restored journal uses its numbers again, so an event that is kept as a variant is judged too."""
        if not self._is_since_known(stream, at_ms):
            return
        if event["type"] == "table_started" and is_variant:
            self._last = None
        if roster := self._rules.roster:
            if event["type"] == "round_started" and not roster.admits(event["dealer"], stream.table):
                self._wrongly_named(stream, event, is_variant=is_variant)
            if event["type"] in approval.JUDGED:
                self.approval.judge(stream, event, is_variant=is_variant)
            if (sender := _sender_of(event)) and not roster.has(*sender, stream.table):
                self._wrongly_sent(stream, event, *sender)
        self._books.judge(stream, event)
        if event["type"] == "round_adjusted" and not event.get("keyed_win") and self._rules.alert_adjustment:
            self._adjusted(stream, event, self._rules.alert_adjustment)

    def _wrongly_sent(self, stream: Stream, event: Mapping[str, Any], role: str, name: str) -> None:
        rosters = self._rules.rosters_since(self._archive, epoch_ms(event["time"]))
        if not any(each.has(role, name, stream.table) for each in rosters):
            sender = f"{role}/{name}"
            about = {"sender": sender, "made_by": [sender]}
            self._alarms.raise_unless_open(stream, "sender_unlisted", event["seq"], None, **about)

    def _adjusted(self, stream: Stream, event: Mapping[str, Any], least: int) -> None:
        made = of_round.unanswered_adjustments(self._archive.db, stream.id, event["round"])
        if 100 * sum(abs(each["amount"]) for each in made) >= least * 10 ** event["decimals"]:
            self._alarms.raise_unless_open(stream, "large_adjustment", event["seq"], event["round"])

    def _wrongly_named(self, stream: Stream, event: Mapping[str, Any], *, is_variant: bool) -> None:
        """One alarm covers a stint: all the rounds that follow one another under that name."""
        db, number, dealer = self._archive.db, event["round"], event["dealer"] and event["dealer"][:MAX_NAME]
        code: TableAlarmCode = "no_dealer" if dealer is None else "dealer_unlisted"
        known = [self._last[2]] if self._last and self._last[:2] == (stream.id, dealer) else []
        alarmed = of_staff.alarmed_rounds(db, stream.id, code, dealer)
        if is_variant:  # An alarm that is older than this round, and has as high a number, is from before the restore.
            alarmed = [each for each in alarmed if each.round < number or each.at_ms > epoch_ms(event["time"])]
        covered = [*known, *(each.round for each in alarmed)]
        before = max((each for each in covered if each <= number), default=None)
        after = min((each for each in covered if each > number), default=None)  # A gap is filled late.
        if all(of_staff.was_relieved(db, stream.id, dealer, each, number) for each in (before, after) if each):
            self._alarms.raise_unless_open(stream, code, event["seq"], number, dealer=dealer)
        self._last = stream.id, dealer, number

    def _is_since_known(self, stream: Stream, at_ms: int) -> bool:
        """What a table did before the archive knew of it is history."""
        self._known_ms = self._known_ms or of_staff.first_heard_ms(self._archive.db, stream.table)
        return at_ms >= self._known_ms - CLOCKS_DIFFER_MS


def _sender_of(event: Mapping[str, Any]) -> tuple[str, str] | None:
    """The role and name of the command that made it."""
    by = event.get("by")
    if not isinstance(by, str) or by in _DEVICES:
        return None
    if event["type"] in _OF_DEALING and by == f"dealer/{event.get('dealer')}":
        return None
    role, _, name = by.partition("/")
    return role[:MAX_NAME], name[:MAX_NAME]
