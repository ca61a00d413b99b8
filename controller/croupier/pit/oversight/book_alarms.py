"""The pit's alarms about the books: an entry with one signature, large cash, and a count that no table can judge."""

from typing import Final

from croupier.journal.times import epoch_ms
from croupier.messages.payload import EventFields
from croupier.money import said
from croupier.pit.alarms.table_alarms import AlarmsAboutTable
from croupier.pit.archive.news import Stream
from croupier.pit.archive.projections.entries import dealer_of
from croupier.pit.archive.projections.hours import HOUR_MS
from croupier.pit.archive.projections.trays import COUNTS
from croupier.pit.archive.reads import buy_ins, lookup, trays
from croupier.pit.archive.reads.batches import ENDLESS
from croupier.pit.archive.reads.trays import TrayEntry
from croupier.pit.archive.writer import Archive
from croupier.pit.day.stretch_contents import read_contents
from croupier.pit.day.stretches import Stretches
from croupier.pit.day.timeline import Timeline

_DAY_MS: Final = 24 * HOUR_MS
# A buy-in is the dealer's own entry, and the count room checks it.
_SIGNED_BY_TWO: Final = (*COUNTS, "tray_filled", "tray_credited", "entry_amended")
_MAY_MEND: Final = ("entry_amended", "stakes_given", "tray_filled", "tray_credited")


class BookAlarms:
    """Judges one table's books.

    It is given each event once the archive has it, a restored journal's variants included.
    """

    def __init__(self, archive: Archive, alarms: AlarmsAboutTable, alert_cash: int | None) -> None:
        """`alert_cash` is in hundredths of any currency."""
        self._archive, self._alarms, self._alert_cash = archive, alarms, alert_cash
        self._unjudged: TrayEntry | None = None  # This count waits for events that came before it.

    def judge(self, stream: Stream, event: EventFields) -> None:
        kind = event["type"]
        if kind in _SIGNED_BY_TWO:
            self._signatures(stream, event)
        if self._alert_cash and kind in ("bought_in", "entry_amended"):
            self._cash(stream, event, self._alert_cash)
        if kind in _MAY_MEND and (concerns := event.get("amends") or event.get("before")):
            self._mended(stream, event, concerns)
        if waiting := self._unjudged:
            if (stream.id, event["seq"]) == (waiting.stream, waiting.seq - 1) or kind in (*COUNTS, "round_settled"):
                self._counts(stream, min(waiting.at_ms, epoch_ms(event["time"])))
        elif (kind == "table_opened" and self._may_not_know_the_last_close(stream, event)) or (
            kind in (*COUNTS, "table_started") and self._may_have_forgotten(stream)
        ):
            self._counts(stream, epoch_ms(event["time"]))

    def judged_instead(self, stream: Stream, seq: int, at_ms: int) -> bool:
        """Whether the table's `tray_differs` at this event is about a count that only the pit can judge, and has."""
        if not self._may_have_forgotten(stream):
            return False
        stretches = self._line_from(stream, at_ms)[1]
        found = stretches.count_concerned((stretches.line.run_at(stream.id, seq, at_ms), seq))
        if found is None:
            return False
        cause, stretch, is_opening = found
        if is_opening:
            if not stretch.closed_with or stretches.line.place(stretch.closed_with)[0] == stretch.start[0]:
                return False
            count, difference = stretch.first, stretch.while_closed
        else:
            read_contents(self._archive.db, [(stretches, stretch)])
            if not (stretch.last and stretch.is_bridged and stretch.is_whole):
                return False
            count, difference = stretch.last, stretch.sums(stretch.last).unexplained or 0
        if difference:  # The pit's own alarm must be there before the table's is answered.
            self._tray_differs(stream, cause.seq, count, difference)
        return True

    def _may_not_know_the_last_close(self, stream: Stream, opened: EventFields) -> bool:
        return opened.get("while_closed") is None or self._archive.journals_of(stream.table) > 1

    def _may_have_forgotten(self, stream: Stream) -> bool:
        return self._archive.journals_of(stream.table) > 1 or bool(trays.restored(self._archive.db, [stream.id]))

    def _signatures(self, stream: Stream, event: EventFields) -> None:
        by = event["by"]
        name = by.partition("/")[2]
        if dealer_of(event).casefold() in ("", name.casefold()):
            self._alarms.raise_unless_open(stream, "one_signature", event["seq"], None, name=name, made_by=[by])

    def _cash(self, stream: Stream, event: EventFields, least: int) -> None:
        """Raises `large_cash` each time that a player's buy-ins within 24 hours pass another multiple of `least`."""
        number, was = (event["entry"], 0) if event["type"] == "bought_in" else (event["amends"], event["was"])
        db, added = self._archive.db, event["amount"] - was
        bought = buy_ins.latest(db, stream.id, number) if 0 < number < ENDLESS else None
        if bought is None or not 0 < added < ENDLESS:
            return
        made, totals = bought.made, [event["amount"]]
        if bought.player:
            cash = buy_ins.of_player(db, bought, _DAY_MS)
            # Another table's later buy-ins may have arrived first, so every 24 hours that take this one in are tried.
            ends = [each.at_ms for each in cash if each.at_ms >= made.at_ms]
            totals = [sum(each.amount for each in cash if end - _DAY_MS < each.at_ms <= end) for end in ends]
        step = least * 10**made.decimals
        if passed := [total for total in totals if 100 * total // step > 100 * (total - added) // step]:
            about = {"entry": number, "total": said(max(passed), made.decimals), "currency": made.currency}
            self._alarms.raise_unless_open(stream, "large_cash", event["seq"], None, **about)

    def _line_from(self, stream: Stream, from_ms: int) -> tuple[dict[int, Stream], Stretches]:
        db = self._archive.db
        journals = lookup.journals(db, stream.table)
        simulated = any(each.simulated for each in journals if each.stream == stream.id)
        found = (self._archive.stream(each.table, each.journal) for each in journals if each.simulated == simulated)
        streams = {each.id: each for each in found if each}
        books = trays.books(db, [list(streams)], from_ms, ENDLESS)
        return streams, Stretches(Timeline([books[each] for each in streams]))

    def _mended(self, stream: Stream, event: EventFields, concerns: int) -> None:
        """Judges again a count that an amendment or a late entry bears on, if its table cannot."""
        db, seq, at_ms = self._archive.db, event["seq"], epoch_ms(event["time"])
        count = trays.find_count(db, stream.id, concerns, None) if 0 < concerns < ENDLESS else None
        if not ((count and count.kind == "table_opened") or self._may_have_forgotten(stream)):
            return
        _streams, stretches = self._line_from(stream, count.at_ms if count else at_ms)
        for each in stretches.of_play:
            if (stream.id, seq, at_ms) not in {(one.stream, one.seq, one.at_ms) for one in (*each.mends, *each.slips)}:
                continue
            forgot_its_close = each.closed_with and stretches.line.place(each.closed_with)[0] != each.start[0]
            if forgot_its_close and each.while_closed and concerns == each.first.entry:
                self._tray_differs(stream, seq, each.first, each.while_closed)
            elif each.last and each.is_bridged:
                read_contents(db, [(stretches, each)])
                if each.is_whole and (unexplained := each.sums(each.last).unexplained):
                    self._tray_differs(stream, seq, each.last, unexplained)

    def _counts(self, stream: Stream, from_ms: int) -> None:
        """Judges each count from this time on whose table had forgotten the one before it."""
        db, self._unjudged = self._archive.db, None
        streams, stretches = self._line_from(stream, from_ms)
        for each in stretches.of_play:
            opening, last = each.first, each.last
            if (
                each.while_closed
                and opening.at_ms >= from_ms
                and not self._table_knew(streams[opening.stream], opening, each.while_closed)
            ):
                self._tray_differs(streams[opening.stream], opening.seq, opening, each.while_closed)
            if last and each.is_bridged and last.at_ms >= from_ms:
                read_contents(db, [(stretches, each)])
                if not each.is_whole:
                    # Its events are unlikely to come after a day, and the report says that they are missing.
                    self._unjudged = last if self._archive.clock_ms() < last.at_ms + _DAY_MS else None
                elif unexplained := each.sums(last).unexplained:
                    self._tray_differs(streams[last.stream], last.seq, last, unexplained)

    def _table_knew(self, stream: Stream, opening: TrayEntry, while_closed: int) -> bool:
        event = self._archive.event(stream, opening.seq)
        return bool(event and not opening.is_variant and event.get("while_closed") == while_closed)

    def _tray_differs(self, stream: Stream, seq: int, count: TrayEntry, difference: int) -> None:
        counted, due = (said(amount, count.decimals) for amount in (count.amount, count.amount - difference))
        about = {"entry": count.entry, "counted": counted, "due": due, "currency": count.currency}
        self._alarms.raise_about(stream, "tray_differs", seq, None, **about)
