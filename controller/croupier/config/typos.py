"""Finds likely typos: settings that a table's config allows, but that its author is unlikely to have meant."""

import difflib
from collections.abc import Iterator
from fractions import Fraction
from typing import Final

from iso4217 import Currency

from croupier.config.table import TableConfig
from croupier.games.game import AnyGame
from croupier.games.terms import Spot
from croupier.money import odds_of, odds_text
from croupier.section import Section
from croupier.words import Words, _

_LONG_ODDS: Final = 2  # A cap on payouts is meant for wins at these odds and longer.


def likely_typos(config: TableConfig) -> list[Words]:
    game = config.game()
    typos = [*_backward_odds(game), *_low_cap(game), *_unlisted(config.table.currency)]
    if not config.table.deal_guard_ms and game.has_deal_guard:
        typos.append(_("with deal_guard_ms = 0, a bet that the table misses can put a face-down card on a display."))
    return typos


def _backward_odds(game: AnyGame) -> Iterator[Words]:
    keyed = [
        (f"keyed_bets.{spot.name}.{row.name}", odds_of(row.odds))
        for spot in game.spec.spots
        for row in spot.pays
        if row.odds
    ]
    for key, odds in (*_odds_in(game.rules), *keyed):
        if odds < 1:
            warning = _("{key} {odds} pays less than even money. Did you mean {turned}?")
            yield warning.fill(key=key, odds=odds_text(odds), turned=odds_text(1 / odds))


def _odds_in(section: Section, prefix: str = "") -> Iterator[tuple[str, Fraction]]:
    for key, value in section:
        if isinstance(value, Section):
            yield from _odds_in(value, f"{prefix}{key}.")
        elif isinstance(value, Fraction):
            yield prefix + key, value


def _low_cap(game: AnyGame) -> Iterator[Words]:
    limits, spec = game.limits, game.spec
    posted = [odds_of(row.odds) for table in game.placard().pay_tables for row in table.rows]
    best = max((odds for odds in posted if odds < _LONG_ODDS), default=Fraction(1))
    main_bets = [spot.name for spot in spec.spots if not (spot.side or spot.requires)]
    stake = int(max(game.limits_of(Spot(1, name))[1] for name in main_bets) * spec.largest_share)
    win = limits.win(stake, best)
    if win.capped:
        yield _(
            "max_payout {cap} cuts an ordinary win: a stake of {stake} at {odds} wins {win}. "
            "Raise it, or lower the most for a bet.",
            cap=limits.say(win.paid),
            stake=limits.say(stake),
            odds=odds_text(best),
            win=limits.say(win.paid + win.capped),
        )


def _unlisted(currency: str) -> Iterator[Words]:
    listed = {each.code: each.currency_name.upper().split() for each in Currency}
    if currency in listed:
        return
    named = [code for code, name in listed.items() if currency in name]
    warning = _("currency {code} is not in ISO 4217, so its amounts have two decimal places.", code=currency)
    if close := named or difflib.get_close_matches(currency, listed, n=3):
        warning += _("Did you mean {codes}?", codes=", ".join(close))
    yield warning
