"""Reading what lies within the stretches that are wanted: their buy-ins, and the cards' result."""

from collections.abc import Iterator, Sequence
from typing import Any, Final

from pydantic import ValidationError
from pydantic_core import from_json

from croupier.journal.times import epoch_ms
from croupier.messages import events
from croupier.messages.cards_result import CardsResult
from croupier.messages.tray_sums import Cards
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.reads import buy_ins, trays
from croupier.pit.archive.reads.batches import ENDLESS
from croupier.pit.archive.reads.trays import TrayEntry
from croupier.pit.day.stretches import Stretch, Stretches
from croupier.pit.day.timeline import Timeline, Turn

Wanted = tuple[Stretches, Stretch]

_OF_MONEY: Final[dict[str, Any]] = {
    model.model_fields["type"].default: model
    for model in (events.RoundStarted, events.RoundSettled, events.RoundRevised, events.RoundAdjusted)
}
_LONGEST_GAP: Final = 200  # After this many events of later runs alone, a run that a restore cut off has surely ended.


def read_contents(db: Database, wanted: Sequence[Wanted], *, listing_buy_ins: bool = False) -> None:
    """A month has a million buy-ins. So where the archive lacks no entry, the counts' own sums give the keyed drop."""
    plain: list[Wanted] = []
    others: list[Wanted] = []
    for of, each in wanted:
        first, last = each.first, each.last
        if last and _is_one_opening(first, last) and not each.is_bridged and first.stream in of.line.without_gaps:
            each.is_whole, each.cards = True, each.cards.plus(last.cards.minus(first.cards))
            each.keyed_drop += last.drop_so_far - first.drop_so_far
            plain.append((of, each))
        else:
            others.append((of, each))
    _list_buy_ins(db, [*others, *plain] if listing_buy_ins else others)
    for of, each in others:
        first, last = each.first, each.last
        each.keyed_drop = sum(bought.made.amount for bought in each.buy_ins)
        if each.is_bridged:
            _work_out_from_events(db, of.line, each)
        elif last and _is_one_opening(first, last):
            each.is_whole = last.entry - first.entry - 1 == each.entered_within + len(each.buy_ins)
            each.cards = each.cards.plus(last.cards.minus(first.cards))


def _is_one_opening(first: TrayEntry, last: TrayEntry) -> bool:
    """Whether the table can have been open from one count to the next, so that their sums run from one opening."""
    return first.kind in ("table_opened", "table_counted") and last.kind != "table_opened"


def turns_of(line: Timeline, stretch: Stretch) -> list[Turn]:
    last_run = stretch.end[0] - (stretch.given_up_ms is not None)
    return [turn for turn in line.turns if turn.runs[-1] >= stretch.start[0] and turn.runs[0] <= last_run]


def _entries_between(line: Timeline, stretch: Stretch) -> list[tuple[int, int, int]]:
    """Gives streams and numbers that take in all of its entries. After a restore, they take in others too."""
    first, last = stretch.first, stretch.last
    if last and not stretch.is_bridged:
        return [(first.stream, first.entry, last.entry)]
    return [
        (stream, 0, ENDLESS)
        if line.runs_of(stream)[-1] > max(stretch.start[0], line.runs_of(stream)[0])
        else (
            stream,
            first.entry if stream == first.stream else 0,
            last.entry if last and stream == last.stream else ENDLESS,
        )
        for stream in dict.fromkeys(turn.book.stream for turn in turns_of(line, stretch))
    ]


def _list_buy_ins(db: Database, wanted: Sequence[Wanted]) -> None:
    asked = [(of, each, span) for of, each in wanted for span in _entries_between(of.line, each)]
    seen = set()
    for index, bought in buy_ins.listed(db, [span for _, _, span in asked]):
        (of, each, _), made = asked[index], bought.made
        place = of.line.place(made)
        is_made = of.line.counts_as_made(made.stream, place[0], is_variant=bool(made.is_variant))
        if is_made and each.start < place < each.end and (made.stream, place) not in seen:
            seen.add((made.stream, place))
            if made.record in of.amended:
                bought = bought._replace(made=of.as_amended(made)._replace(was=made.amount))
            each.buy_ins.append(bought)


def _work_out_from_events(db: Database, line: Timeline, stretch: Stretch) -> None:
    """Works out the cards' result as the table would have, had it not forgotten.

    What the old run never published cannot be known.
    """
    result, cards = CardsResult(), Cards()
    for run in range(stretch.start[0], stretch.end[0] + 1):
        due = stretch.start[1] + 1 if run == stretch.start[0] else line.runs[run].from_seq
        end = stretch.end[1] if run == stretch.end[0] else line.end_of(run)
        for seq, kind, body in events_of_run(db, line, run, due, end):
            if seq > due:
                return
            if seq == due and kind in _OF_MONEY:
                try:
                    event = _OF_MONEY[kind].model_validate_json(body)
                except ValidationError:  # The event is of a later release.
                    return
                moved, learnt = result.follow(event, stretch.first.currency)
                cards = cards.plus(moved).plus(learnt)
            due = seq + 1
        if due < end < ENDLESS:
            return
    stretch.is_whole, stretch.cards = True, stretch.cards.plus(cards)


def events_of_run(db: Database, line: Timeline, run: int, from_seq: int, end: int) -> Iterator[tuple[int, str, str]]:
    stream, last_seq = line.runs[run].stream, from_seq
    for seq, is_variant, body in trays.events_from(db, stream, from_seq):
        if seq >= min(end, last_seq + _LONGEST_GAP if len(line.runs_of(stream)) > 1 else ENDLESS):
            return
        event = from_json(body)
        in_run = line.run_at(stream, seq, epoch_ms(event["time"])) == run
        if in_run and line.counts_as_made(stream, run, is_variant=is_variant):
            last_seq = seq
            yield seq, event["type"], body
