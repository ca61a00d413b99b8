"""Finding when a table went back to a journal that it had left, as when its computer returns from repair.

A journal does not say that another stood in for it. So the order is read from when each moved chips: in a round, an
adjustment or a ledger entry.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Final, NamedTuple

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.reads.batches import for_each

_MOST_STEPS: Final = 500  # Only two tables that play at once under one id change places so often.
_IN_ITS_ROUND: Final = "FROM records INDEXED BY by_round WHERE stream = :stream AND round = dealt.round"
_NEXT_USE: Final = (
    f"""SELECT at_ms, (SELECT min(seq) {_IN_ITS_ROUND} AND body LIKE '%"round_started"%'), round,
            (SELECT max(id) {_IN_ITS_ROUND} AND body LIKE '%"round_started"%')
        FROM rounds AS dealt INDEXED BY rounds_by_time
        WHERE stream = :stream AND at_ms > :after_ms AND game IS NOT NULL ORDER BY at_ms, round LIMIT 1""",
    # An adjustment names an old round, so the turn that it begins has the rounds that come after the latest.
    """SELECT at_ms, seq,
            1 + coalesce((SELECT max(round) FROM rounds WHERE stream = :stream AND at_ms <= made.at_ms), 0),
            (SELECT max(id) FROM records INDEXED BY by_seq WHERE stream = :stream AND seq = made.seq)
        FROM upsets AS made WHERE stream = :stream AND at_ms > :after_ms AND kind = 'adjusted'
        ORDER BY at_ms, seq LIMIT 1""",
    *(
        f"""SELECT at_ms, seq, round, record FROM {entries}
            WHERE stream = :stream AND at_ms > :after_ms ORDER BY at_ms, seq LIMIT 1"""
        for entries in ("tray_entries", "buy_ins")
    ),
)


class TakenUp(NamedTuple):
    """The first round, adjustment or entry of one of a journal's turns at the table."""

    at_ms: int
    seq: int
    round: int
    record: int
    stream: int


def of_tables(db: Database, tables: Iterable[Sequence[int]]) -> dict[int, list[TakenUp]]:
    """Each table is given by its streams. For each stream of a table that went back, this gives all of its turns."""
    replaced = [streams for streams in tables if len(streams) > 1]
    spans = _times_in_use(db, [stream for streams in replaced for stream in streams])
    found: dict[int, list[TakenUp]] = {}
    for streams in replaced:
        if any(later[0] < earlier[1] for earlier, later in pairwise(sorted(filter(None, map(spans.get, streams))))):
            turns = _turns(db, [stream for stream in streams if stream in spans])
            if len(turns) > len({each.stream for each in turns}):
                found |= dict.fromkeys(streams, turns)
    return found


def _times_in_use(db: Database, streams: Sequence[int]) -> dict[int, tuple[int, int]]:
    """The first and the last, by index alone, so that a table whose journals follow one another costs little."""
    ends = ", ".join(
        f"(SELECT at_ms FROM {source} WHERE stream = id ORDER BY {key} {order} LIMIT 1)"
        for source, key in (("rounds", "round"), ("tray_entries", "entry"), ("buy_ins", "entry"), ("upsets", "at_ms"))
        for order in ("ASC", "DESC")
    )
    times: dict[int, list[int]] = {}
    for stream, *found in for_each(db, "id", [(each,) for each in streams], f"SELECT id, {ends} FROM given"):
        times[stream] = [at_ms for at_ms in found if at_ms is not None]
    return {stream: (min(found), max(found)) for stream, found in times.items() if found}


def _turns(db: Database, streams: Sequence[int]) -> list[TakenUp]:
    turns: list[TakenUp] = []
    coming = {stream: _next_use(db, stream, -1) for stream in streams}
    for _ in range(_MOST_STEPS):
        now = turns[-1] if turns else None
        use = min((each for each in coming.values() if each and not (now and each.stream == now.stream)), default=None)
        if use is None:
            return turns
        # What reached the archive before it knew of the other journal came first, whatever their two clocks say.
        if now and use.record < now.stream and any(each.stream == use.stream for each in turns):
            coming[use.stream] = _next_use(db, use.stream, use.at_ms)
        else:
            turns.append(use)
            coming |= {now.stream: _next_use(db, now.stream, use.at_ms)} if now else {}
    return []


def _next_use(db: Database, stream: int, after_ms: int) -> TakenUp | None:
    rows = (row for query in _NEXT_USE for row in db.rows(query, {"stream": stream, "after_ms": after_ms}))
    return min((TakenUp._make((*row, stream)) for row in rows), default=None)
