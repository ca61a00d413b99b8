"""Following one table's journal: what to ask for next, and what its answers prove. It has no clock and no socket."""

import secrets
from dataclasses import dataclass
from typing import Any, Final

from pydantic_core import to_json

from croupier.journal.times import epoch_ms
from croupier.messages.events import ROUND_ENDS
from croupier.pit.alarms.table_alarms import AlarmsAboutTable
from croupier.pit.archive.news import Stream
from croupier.pit.archive.reads import trays
from croupier.pit.archive.reads.batches import ENDLESS
from croupier.pit.archive.writer import Archive, Kept
from croupier.pit.oversight.house_policy import HousePolicy
from croupier.pit.oversight.new_events import Oversight
from croupier.pit.recording.clocks import TableClock
from croupier.pit.recording.tally import MessageTally
from croupier.pit.recording.vetting import MAX_BYTES, ResentPage, UnreadableError, Vetted, vet_event

GRACE_S: Final = 0.5  # The pit waits this long for an event that is only late, as between the nodes of a cluster.
PATIENCE_S: Final = 2.0  # This is doubled each time that there is no answer.
LONGEST_WAIT_S: Final = 30.0
QUIET_S: Final = 20.0  # After this much silence, a table is asked whether it is still there.
AUDIT_S: Final = 600.0
MAX_TRIES: Final = 4
MAX_JOURNALS: Final = 1000

_PAGE: Final = 200
_SCAN: Final = 5000  # This many held events are looked through at a time.


@dataclass(slots=True)
class Ask:
    id: str
    journal: str
    from_seq: int
    held_seq: int  # The table had published this before it was asked, so its answer cannot honestly end earlier.
    restored_seq: int  # It had published this since it was last restored. This is 0 if it never was.
    claimed_seq: int
    made_ms: int
    sent_s: float = 0.0
    sent: int = 0

    def encode(self) -> bytes:
        return to_json({"id": self.id, "do": "resend", "journal": self.journal, "from_seq": self.from_seq})


class Follower:
    def __init__(self, archive: Archive, table: str, tally: MessageTally, now_s: float, rules: HousePolicy) -> None:
        self._archive, self._table, self._tally, self._rules = archive, table, tally, rules
        self.alarms = AlarmsAboutTable(archive, table)
        self.heard_s = now_s
        # Spread out, so that a floor's audits do not all fall together.
        self._audit_s = now_s + AUDIT_S * (0.5 + secrets.randbelow(1000) / 1000)
        self._follow(None)

    def recall(self) -> None:
        """Starts again from what the archive holds."""
        self.alarms.recall()
        self._follow(self._archive.stream(self._table))

    def _follow(self, stream: Stream | None) -> None:
        self.stream = stream
        self.ask: Ask | None = None
        self.restores = self._archive.restores(stream) if stream else []
        self._timed_up_to = stream.last_seq if stream else 0
        self._claimed_seq = self._state_seq = self._last_seq_since_restore() or self._timed_up_to
        self._next = 1  # Every event before this `seq` is held as the table now has it, or has been put off.
        self._scanned = False  # Says whether `_next` has ever been found to be missing.
        self._put_off: int | None = None
        self._gap_since_s: float | None = None
        self._head_due, self._spot_check_due = True, False
        self._reread_seq: int | None = None  # After a forgery or a restore, the whole journal is read again.
        self._tries, self._not_before_s = 0, 0.0
        self._clock, self._oversight = TableClock(), Oversight(self._archive, self.alarms, self._rules)
        self._last_timed = (0, 0)  # These are a `seq` and its time.

    @property
    def behind(self) -> int:
        """How far the table has got beyond the first gap."""
        return max(0, self._claimed_seq - self._next + 1) if self._scanned else 0

    @property
    def caught_up(self) -> bool:
        """Whether the archive has every event that the table is known to have made, or that can be had."""
        return self._scanned and self._next > self._claimed_seq

    def review(self) -> bool:
        """Checks the table's last known software and settings, if the roster is new. Says whether it checked."""
        return self.stream is not None and self.caught_up and self._oversight.approval.review(self.stream)

    def answers(self, tray_alarms: list[int], now_s: float) -> list[bytes]:
        """Commands that answer those of the table's `tray_differs` which come only from what it has forgotten."""
        if self.stream is None or not self.caught_up:
            return []
        return list(self._oversight.forgetful.answers(self.stream, tray_alarms, now_s))

    @property
    def lagging(self) -> bool:
        """Whether `behind` is more than events that are on their way."""
        return self.ask is not None

    @property
    def unanswered(self) -> bool:
        return self.ask is not None and self.ask.sent > 2

    def keeps(self, journal: str, *, simulated: bool = False) -> Stream:
        """The table says that this is its journal."""
        old = self.stream
        if old and old.journal == journal:
            return old
        if noted := self._archive.taken_up_since(old, self._table, journal):
            self._follow(noted)
            return noted
        old = self._archive.stream(self._table)
        if self._archive.journals_of(self._table) >= MAX_JOURNALS and not self._archive.stream(self._table, journal):
            raise UnreadableError("overflow")
        stream = self._archive.take_up(self._table, journal, simulated=simulated)
        if old and not self._oversight.approval.expects_to_leave(old):
            self.alarms.raise_(old, "journal_changed", old.last_seq)
        self._follow(stream)
        return stream

    def stated(self, journal: str, seq: int, *, simulated: bool) -> None:
        """What a state says. One that goes backwards may only be stale, so the table is asked."""
        self.keeps(journal, simulated=simulated)
        if seq < self._state_seq:
            self.doubt()
        self._state_seq, self._claimed_seq = seq, max(seq, self._claimed_seq)

    def doubt(self) -> None:
        """The table or the pit has been away: check the last head, and try again for whatever could not be had."""
        self._head_due, self._not_before_s = True, 0.0
        if self._put_off is not None:
            self._next, self._put_off, self._scanned = self._put_off, None, False
        if self.ask:
            self.ask.sent_s = -LONGEST_WAIT_S

    def published(self, vetted: Vetted) -> None:
        journal = vetted.event["journal"]
        current = self.stream and self.stream.journal == journal
        # A bridge may still deliver the last events of a journal that the table has left.
        stream = self.stream if current else self._archive.stream(self._table, journal)
        stream = stream or self.keeps(journal)
        self._keep(stream, vetted)
        if stream is self.stream:
            self._claimed_seq = max(self._claimed_seq, vetted.event["seq"])
            if vetted.event["type"] == "table_started":
                self.doubt()

    def due(self, now_s: float) -> Ask | None:
        """What should be sent now. One ask is open at a time, and is repeated until it is answered."""
        if ask := self.ask:
            wait_s = min(PATIENCE_S * 2 ** min(ask.sent - 1, 8), LONGEST_WAIT_S)
            return ask if not ask.sent or now_s >= ask.sent_s + wait_s else None
        from_seq = self._wanted(now_s) if now_s >= self._not_before_s else None
        if from_seq is not None:
            journal, held_seq = (self.stream.journal, self.stream.last_seq) if self.stream else ("", 0)
            known = (held_seq, self._last_seq_since_restore(), self._claimed_seq)
            self.ask = Ask(secrets.token_hex(8), journal, from_seq, *known, self._archive.clock_ms())
        return self.ask

    def answered(self, page: ResentPage | None, now_s: float) -> None:
        """A `page` of None is an answer that could not be read."""
        ask, stream = self.ask, self.stream
        if ask is None or (page and page.id != ask.id):
            return
        self.ask = None
        if page and page.journal not in (None, ask.journal):
            self._not_before_s = now_s + PATIENCE_S  # This wait holds only if the journal cannot be taken up.
            self.keeps(str(page.journal))
        elif page and page.ok and page.last_seq is not None and stream:
            self._read(stream, ask, page, page.last_seq, now_s)
        else:
            self._fruitless(ask, now_s)

    def _wanted(self, now_s: float) -> int | None:
        stream = self.stream
        if stream is None:
            return 1 if now_s >= self.heard_s + GRACE_S else None
        if now_s >= self._audit_s:
            self._audit_s, self._head_due, self._spot_check_due = now_s + AUDIT_S, True, True
        if self._head_due:
            self._head_due = False
            head_seq = self._archive.head_seq(stream) or max(1, stream.last_seq)
            return min(head_seq, self._last_seq_since_restore() or head_seq)
        if not self._has_gap(stream):
            self._gap_since_s = None
        elif self._gap_since_s is None:
            self._gap_since_s = now_s
        elif now_s >= self._gap_since_s + GRACE_S:
            return self._next
        if self._reread_seq:
            return self._reread_seq
        if self._spot_check_due:  # An edit that leaves the hashes alone does not show in the last head.
            self._spot_check_due = False
            return 1 + _PAGE * secrets.randbelow(max(0, self._next - 2) // _PAGE + 1)
        return self._claimed_seq + 1 if now_s >= self.heard_s + QUIET_S or self._clock.worth_asking else None

    def _has_gap(self, stream: Stream) -> bool:
        """From a restore on, the events that were held before it fill no gap."""
        if self._next <= min(stream.last_seq, self._claimed_seq):
            start, restored_at = self._next, trays.record_of_restore(self.restores, self._next)
            next_restore = min((each.seq for each in self.restores if each.seq > start), default=ENDLESS)
            missing = self._archive.first_missing(stream, start, _SCAN, restored_at)
            self._next = min(missing or start + _SCAN, next_restore)
            if self._next != missing:
                return False
        self._scanned = True
        return self._next <= self._claimed_seq

    def _last_seq_since_restore(self) -> int:
        return self._archive.last_seq_since(self.stream, self.restores[-1]) if self.stream and self.restores else 0

    def _note_restores(self, stream: Stream) -> None:
        known, self.restores = self.restores, self._archive.restores(stream)
        for new in (each for each in self.restores if each not in known):
            self._next = min(self._next, new.seq)
            # The alarms of a journal's first restore cover all these numbers, and would hide that it went back again.
            before = next((each for each in reversed(known) if each.at_ms < new.at_ms), None)
            times_ms = self._archive.times_under(stream, new.seq)
            if before and (new.seq <= before.seq or any(before.at_ms <= each < new.at_ms for each in times_ms)):
                self.alarms.raise_once(stream, "rolled_back", new.seq)

    def _read(self, stream: Stream, ask: Ask, page: ResentPage, last_seq: int, now_s: float) -> None:
        heads = None if page.heads is None else {head.record: head.hash for head in page.heads}
        for seq, event in enumerate(page.events[: max(0, last_seq - ask.from_seq + 1)], ask.from_seq):
            self._resent(stream, seq, event, heads)
        if last_seq < ask.held_seq and ask.held_seq > self._archive.alarmed_up_to(stream, "rolled_back"):
            self.alarms.raise_(stream, "rolled_back", last_seq)
            self._read_all_again()
        elif last_seq < ask.restored_seq and ask.restored_seq <= self._last_seq_since_restore():
            self._read_all_again()
        self._clock.counted(last_seq, ask.made_ms)
        self._claimed_seq = max(last_seq, self._claimed_seq if self._claimed_seq > ask.claimed_seq else 0)
        if ask.from_seq <= last_seq and not page.events:
            self._fruitless(ask, now_s, kept_from=page.first_seq or 0)
            return
        self._tries = 0
        self._has_gap(stream)
        if ask.from_seq == self._reread_seq:
            after = ask.from_seq + len(page.events)
            self._reread_seq = after if after <= last_seq else None

    def _resent(self, stream: Stream, seq: int, event: Any, heads: dict[int, str] | None) -> None:
        try:
            vetted = vet_event(self._table, event)
            if (event["journal"], event["seq"]) != (stream.journal, seq):
                raise UnreadableError("malformed")
        except UnreadableError as error:
            text = to_json(event, inf_nan_mode="null")
            if self._archive.skip(stream, seq, error.why, text.decode() if len(text) <= MAX_BYTES["event"] else None):
                self._tally.skip(error.why)
            elif self._archive.event(stream, seq):
                self.alarms.raise_once(stream, "event_differs", seq)
            return
        kept = self._keep(stream, vetted)
        if kept == "differs" and not self._is_explained_by_a_restore(stream, seq):
            self._read_all_again()
        first = vetted.event if kept in ("new", "repeat") else self._archive.event(stream, seq) or vetted.event
        head = first.get("head") if first["type"] in ROUND_ENDS else None
        differs = head and heads is not None and heads.get(head["record"]) != head["hash"]
        # One rewrite changes every head after it, and is one alarm.
        if differs and seq > self._archive.alarmed_up_to(stream, "chain_differs"):
            self.alarms.raise_(stream, "chain_differs", seq)
            self._read_all_again()

    def _is_explained_by_a_restore(self, stream: Stream, seq: int) -> bool:
        """Whether a variant is the only event under its `seq` since a restore that the pit knows of."""
        restored_ms = max((each.at_ms for each in self.restores if each.seq <= seq), default=0)
        return sum(each >= restored_ms for each in self._archive.times_under(stream, seq)) == 1

    def _keep(self, stream: Stream, vetted: Vetted) -> Kept:
        seq = vetted.event["seq"]
        kept = self._archive.keep(stream, vetted.event, vetted.body)
        self._tally.events[kept] += 1
        if kept != "new" and stream is self.stream and vetted.event["type"] == "table_started":
            self._note_restores(stream)
        if stream is self.stream and seq == self._next:
            self._next += 1
        if kept in ("new", "differs"):
            self._oversight.judge(stream, vetted.event, vetted.at_ms, is_variant=kept == "differs")
        # An event that another pit stored first is still news of the table's clock.
        if stream is self.stream and (kept == "new" or (kept == "repeat" and seq > self._timed_up_to)):
            self._check_clock(stream, seq, vetted.at_ms)
        # A table that plays on from a restored journal differs in every event, and that is one alarm.
        if kept == "differs" and not any(self._archive.has_variant(stream, near) for near in (seq - 1, seq + 1)):
            self.alarms.raise_(stream, "event_differs", seq)
            self._head_due = True
        return kept

    def _check_clock(self, stream: Stream, seq: int, time_ms: int) -> None:
        last_seq, last_ms = self._last_timed
        before_ms: int | None = last_ms if 0 < last_seq == seq - 1 else None
        if before_ms is None and (before := self._archive.event(stream, seq - 1)):
            before_ms = epoch_ms(before["time"])
        self._last_timed, self._timed_up_to = (seq, time_ms), max(seq, self._timed_up_to)
        fault = self._clock.heard(seq, time_ms, before_ms, self._archive.clock_ms())
        if fault and not self._archive.is_simulated(stream):  # A demo plays in the past.
            self.alarms.raise_once(stream, fault, seq)

    def _read_all_again(self) -> None:
        """Fetches the whole journal again, so that the archive holds both versions of every event that was changed."""
        self._reread_seq = self._reread_seq or 1

    def _fruitless(self, ask: Ask, now_s: float, kept_from: int = 0) -> None:
        self._tries += 1
        self._not_before_s = now_s + min(PATIENCE_S * self._tries, LONGEST_WAIT_S)
        if self._tries < MAX_TRIES or self.stream is None:
            return
        if ask.from_seq == self._reread_seq:
            self._reread_seq = None
        if ask.from_seq == self._next <= self._claimed_seq:
            self.alarms.raise_once(self.stream, "events_missing", ask.from_seq)
            self._put_off = self._put_off or self._next
            onward = kept_from if kept_from > self._next else self._next + _PAGE
            self._next, self._tries = min(onward, self._claimed_seq + 1), 0
