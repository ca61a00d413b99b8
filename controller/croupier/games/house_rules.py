"""The settings that every game's rules have: the house's own side bets, whose wins the dealer keys."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Final

from pydantic import Field, PlainValidator

from croupier.games.spec import GameSpec, PayRowSpec, SpotSpec
from croupier.money import odds_text
from croupier.section import Section, parse_ratio
from croupier.words import Words, verbatim

JACKPOT: Final = "jackpot"
MAX_NAME: Final = 24
_MOST_BETS: Final = 4
_MOST_ROWS: Final = 12
_EXAMPLE: Final = 'keyed_bets = { twenty = { any = 4, royal = "jackpot" } }'

PayTables = Mapping[str, Mapping[str, str]]  # By bet and row, the odds as "10:1", or "jackpot".


def is_plain_name(name: str) -> bool:
    """Whether it can stand in a module's wiring, a command and a report's column."""
    return name == name.lower() and re.fullmatch(rf"[^\W_]\w{{0,{MAX_NAME - 1}}}", name) is not None


def _named(given: object, what: str, most: int) -> dict[str, object]:
    if not isinstance(given, dict):
        raise ValueError(f"{what} must be given by name, as in {_EXAMPLE}")
    if len(given) > most:
        raise ValueError(f"{what} are {len(given)}, and at most {most} fit the screens. Take some out")
    named: dict[str, object] = {}
    for typed, value in given.items():
        name = str(typed).strip().lower()
        if not is_plain_name(name):
            raise ValueError(f'{str(typed)[:40]!r} is not a name. Use up to {MAX_NAME} letters, digits and "_"')
        if name in named:
            raise ValueError(f"{what} have {name!r} twice. Give each a name of its own")
        named[name] = value
    return named


def _odds(given: object, bet: str, row: str) -> str:
    if isinstance(given, str) and given.strip().lower() == JACKPOT:
        return JACKPOT
    try:
        return odds_text(parse_ratio(given))
    except ValueError as error:
        raise ValueError(f'the row {row!r} of {bet!r} {error}, or write "{JACKPOT}"') from None


def _pay_tables(given: object) -> PayTables:
    tables = {}
    for bet, rows in _named(given, "the bets", _MOST_BETS).items():
        tables[bet] = {
            row: _odds(odds, bet, row) for row, odds in _named(rows, f"the rows of {bet!r}", _MOST_ROWS).items()
        }
        if not tables[bet]:
            raise ValueError(f"{bet!r} has an empty pay table. Give it a row, as in {_EXAMPLE}")
    return tables


class HouseRules(Section):
    """The base of each game's rules."""

    keyed_bets: Annotated[dict[str, dict[str, str]], PlainValidator(_pay_tables)] = Field(default_factory=dict)


def with_keyed_bets(spec: GameSpec, tables: PayTables) -> GameSpec:
    """Each is a side bet. In a game that deals only to bets, `Game.admit` takes it only at a seat that has another."""
    dealt_to = [spot.name for spot in spec.spots if spot.name in spec.opening_spots and not spot.requires]
    requires = dealt_to[0] if spec.needs_a_bet and len(dealt_to) == 1 else None
    spots = (
        SpotSpec(bet, _label(bet), requires=requires, side=True, pays=tuple(map(_row, rows, rows.values())))
        for bet, rows in tables.items()
    )
    return replace(spec, spots=(*spec.spots, *spots)) if tables else spec


def _row(name: str, odds: str) -> PayRowSpec:
    return PayRowSpec(name, _label(name), None if odds == JACKPOT else odds)


def _label(name: str) -> Words:
    """The house names them in its own language."""
    return verbatim(name.replace("_", " ").capitalize())
