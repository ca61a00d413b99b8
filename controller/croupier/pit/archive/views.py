"""What outside reporting tools read in PostgreSQL. Their columns are documented, so they are only ever added to."""

from typing import Final

from croupier.pit.archive.day_figures import AMOUNTS


def _time(at_ms: str) -> str:
    return f"to_timestamp(0) + {at_ms} / 1000 * interval '1 second' + {at_ms} % 1000 * interval '1 millisecond'"


def _major(amount: str) -> str:
    return f"round({amount} * power(0.1, decimals::int), decimals::int)"


_OF_TABLE: Final = "table_id, journal, simulated = 1 AS simulated"
# PostgreSQL reads no JSON that holds a NUL. An escaped backslash is matched first, so that it begins no other escape.
_EVENT: Final = r"replace(replace(body, '\\', '\u005c'), '\u0000', '\ufffd')::json"

VIEWS: Final = {
    "rounds": f"""SELECT {_OF_TABLE}, round, {_time("at_ms")} AS started, {_time("ended_ms")} AS ended, result, game,
            dealer, currency, stakes, known AS stakes_known, {_major("staked")} AS staked, {_major("house")} AS house,
            {_major("adjusted")} AS adjusted
        FROM rounds JOIN streams ON streams.id = stream""",
    "payout_lines": f"""SELECT {_OF_TABLE}, entries.round, {_time("entries.at_ms")} AS ended,
            nullif(dealer, '') AS dealer, line ->> 'id' AS line, (line ->> 'seat')::numeric AS seat,
            (line ->> 'hand')::numeric AS hand, line ->> 'bet' AS bet,
            event -> 'players' ->> (line ->> 'seat') AS player,
            line ->> 'outcome' AS outcome, line ->> 'odds' AS odds, currency,
            {_major("(line ->> 'stake')::numeric")} AS stake, {_major("(line ->> 'net')::numeric")} AS net
        FROM entries JOIN streams ON streams.id = entries.stream JOIN records ON records.id = record,
            LATERAL (SELECT {_EVENT} AS event) AS parsed, json_array_elements(event -> 'payouts') AS line
        WHERE entries.kind = 'settled'""",
    "table_days": f"""SELECT {_OF_TABLE}, day::date, game, currency, {_time("opened_ms")} AS opened,
            {_time("closed_ms")} AS closed, {", ".join(f"{_major(name)} AS {name}" for name in AMOUNTS)},
            drop_from, notes, {_time("as_of_ms")} AS as_of
        FROM day_figures JOIN streams ON streams.id = stream, day_figures_made""",
}
