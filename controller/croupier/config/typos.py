"""What a table's config allows, and its author is unlikely to have meant. It holds for any game."""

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

_LONG_ODDS: Final = 2  # a cap is there for wins at these odds and longer


def likely_typos(config: TableConfig) -> list[Words]:
    game = config.game()
    slips = [*_backward_odds(config.rules), *_low_cap(game), *_unlisted(config.table.currency)]
    if not config.table.deal_guard_ms and game.has_deal_guard:
        slips.append(_("with deal_guard_ms = 0, a bet that the table misses can put a face-down card on a display."))
    return slips


def _backward_odds(section: Section, prefix: str = "") -> Iterator[Words]:
    for key, value in section:
        if isinstance(value, Section):
            yield from _backward_odds(value, f"{prefix}{key}.")
        elif isinstance(value, Fraction) and value < 1:
            warning = _("{key} {odds} pays less than even money. Did you mean {turned}?")
            yield warning.fill(key=prefix + key, odds=odds_text(value), turned=odds_text(1 / value))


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
