"""What outside reporting tools read in PostgreSQL. Their columns are documented, so they are only ever added to."""

from typing import Final

from croupier.messages.events import ROUND_ENDS
from croupier.pit.archive.engines.day_figures import AMOUNTS, LAST_AMOUNTS, LATER_AMOUNTS
from croupier.pit.archive.projections.entries import NO_WAGERS
from croupier.pit.archive.projections.entries_again import RESTORED_STREAMS, of_adjusted_end
from croupier.pit.archive.projections.trays import as_amended, follows_a_restore, really_happened


def _time(at_ms: str) -> str:
    return f"to_timestamp(0) + {at_ms} / 1000 * interval '1 second' + {at_ms} % 1000 * interval '1 millisecond'"


def _major(amount: str) -> str:
    return f"round({amount} * power(0.1, decimals::int), decimals::int)"


def _hold(prefix: str) -> str:
    return f"round(100 * {prefix}win / nullif({prefix}drop - {prefix}uncounted_drop, 0), 1)"


def _to_date(of: str) -> str:
    """Makes a view that gives, for each day, its own figures and those of its month and its year up to it."""
    corrections = (name for name in LATER_AMOUNTS if name.startswith("corrected_"))
    summed, spans = ("drop", "uncounted_drop", "win", "unexplained", "while_closed", *corrections), ("month", "year")
    book = f"{of}, simulated, currency"
    running = ", ".join(f"sum(sum({name})) OVER {span}_so_far AS {span}_{name}" for span in spans for name in summed)
    windows = (f"{span}_so_far AS (PARTITION BY {book}, date_trunc('{span}', day) ORDER BY day)" for span in spans)
    holds = ", ".join(f"{_hold(prefix)} AS {prefix}hold_percent" for prefix in ("", "month_", "year_"))
    return f"""SELECT sums.*, {holds} FROM (
            SELECT {book}, day, {", ".join(f"sum({name}) AS {name}" for name in summed)}, {running}
            FROM croupier_reports.table_days GROUP BY {book}, day WINDOW {", ".join(windows)}) AS sums"""


_OF_TABLE: Final = "table_id, journal, simulated = 1 AS simulated"
# PostgreSQL reads no JSON that holds a NUL. An escaped backslash is matched first, so that it begins no other escape.
_EVENT: Final = r"replace(replace(body, '\\', '\u005c'), '\u0000', '\ufffd')::json"

_AGAIN: Final = f"entries_again AS again WHERE {follows_a_restore('again')}"
_ADJUSTED: Final = f"""CASE WHEN ended_ms IS NULL OR stream NOT IN {RESTORED_STREAMS} THEN adjusted ELSE (
    SELECT coalesce(sum(amount), 0) FROM upsets AS made
    WHERE made.stream = every_round.stream AND made.round = every_round.round AND made.kind = 'adjusted'
      AND {really_happened("made")} AND {of_adjusted_end("at_ms", "made")} = every_round.ended_ms) END"""
_BETTOR: Final = "coalesce(line ->> 'bettor', 'seat')"
# A further win on a stake, such as an ante's bonus, repeats that stake in its line. A sum must have it once.
_STAKE: Final = f"""CASE WHEN line ->> 'bet' = ANY ('{{{",".join(sorted(NO_WAGERS))}}}'::text[]) THEN 0
    ELSE (line ->> 'stake')::numeric END"""

VERSION_OF_VIEWS: Final = (
    "SELECT obj_description(oid, 'pg_namespace') FROM pg_namespace WHERE nspname = 'croupier_reports'"
)
VIEWS: Final = {
    # A round whose number a restored journal used again has a second row, without its start.
    "rounds": f"""SELECT {_OF_TABLE}, round, {_time("at_ms")} AS started, {_time("ended_ms")} AS ended, result, game,
            dealer, currency, stakes, known AS stakes_known, {_major("staked")} AS staked, {_major("house")} AS house,
            {_major(_ADJUSTED)} AS adjusted
        FROM (SELECT stream, round, at_ms, ended_ms, result, game, dealer, currency, decimals, stakes, known, staked,
                  house, adjusted FROM rounds
              UNION ALL SELECT stream, round, NULL, at_ms, CASE kind WHEN 'settled' THEN kind ELSE 'voided' END,
                  (SELECT game FROM rounds WHERE stream = again.stream AND round = again.round), nullif(dealer, ''),
                  currency, decimals, stakes, known, staked, amount, 0
              FROM (SELECT * FROM {_AGAIN} UNION ALL SELECT * FROM entries
                    WHERE stream IN {RESTORED_STREAMS}) AS again
              WHERE what IN {ROUND_ENDS} AND NOT EXISTS (
                  SELECT 1 FROM rounds WHERE (stream, round, ended_ms) = (again.stream, again.round, again.at_ms))
        ) AS every_round JOIN streams ON streams.id = stream""",
    "payout_lines": f"""SELECT {_OF_TABLE}, entries.round, {_time("entries.at_ms")} AS ended,
            nullif(dealer, '') AS dealer, line ->> 'id' AS line, (line ->> 'seat')::numeric AS seat,
            (line ->> 'hand')::numeric AS hand, line ->> 'bet' AS bet,
            CASE {_BETTOR} WHEN 'seat' THEN event -> 'players' ->> (line ->> 'seat')
                ELSE event -> 'players_behind' ->> ((line ->> 'seat') || '.' || {_BETTOR}) END AS player,
            line ->> 'outcome' AS outcome, line ->> 'odds' AS odds, currency,
            {_major(_STAKE)} AS stake, {_major("(line ->> 'net')::numeric")} AS net,
            {_BETTOR} AS bettor, line ->> 'row' AS pay_row,
            {_major("coalesce((line ->> 'cage')::numeric, 0)")} AS cage
        FROM (SELECT * FROM entries UNION ALL SELECT * FROM {_AGAIN}) AS entries
            JOIN streams ON streams.id = entries.stream JOIN records ON records.id = record,
            LATERAL (SELECT {_EVENT} AS event) AS parsed, json_array_elements(event -> 'payouts') AS line
        WHERE entries.kind = 'settled'""",
    "table_days": f"""SELECT {_OF_TABLE}, day::date, game, currency, {_time("opened_ms")} AS opened,
            {_time("closed_ms")} AS closed, {", ".join(f"{_major(name)} AS {name}" for name in AMOUNTS)},
            drop_from, notes, {_time("as_of_ms")} AS as_of,
            {", ".join(f"{_major(name)} AS {name}" for name in LATER_AMOUNTS)}, {_time("corrected_ms")} AS corrected,
            {_hold("")} AS hold_percent, {_time("closed_days.at_ms")} AS day_closed, signed_by AS day_closed_by,
            {", ".join(f"{_major(name)} AS {name}" for name in LAST_AMOUNTS)}
        FROM day_figures JOIN streams ON streams.id = stream LEFT JOIN closed_days USING (day), day_figures_made""",
    "tables_to_date": _to_date("table_id, game"),
    "games_to_date": _to_date("game"),
    "buy_ins": f"""SELECT {_OF_TABLE}, {_time("at_ms")} AS time, entry, seat, player, currency,
            {_major(as_amended("buy_ins"))} AS amount, signed_by AS by, nullif(dealer, '') AS dealer
        FROM buy_ins JOIN streams ON streams.id = stream
        WHERE {really_happened("buy_ins")}""",
}
