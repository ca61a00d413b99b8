"""The part of a placard that is the same for every game."""

from croupier.money import Limits
from croupier.words import Words, _


def limit_lines(limits: Limits) -> list[Words]:
    least, most = limits.say(limits.min_bet), limits.say(limits.max_bet)
    return [
        _("Bets from {least} to {most} {currency}.", least=least, most=most, currency=limits.currency),
        *money_rules(limits),
    ]


def money_rules(limits: Limits) -> list[Words]:
    lines = []
    if limits.max_payout is not None:
        lines.append(_("No bet wins more than {cap} {currency}."))
    if limits.smallest_chip > 1 and limits.rounding == "up":
        lines.append(_("Wins are rounded up to {chip} {currency}."))
    elif limits.smallest_chip > 1:
        lines.append(_("Wins are rounded down to {chip} {currency}."))
    cap, chip = limits.say(limits.max_payout or 0), limits.say(limits.smallest_chip)
    return [line.fill(currency=limits.currency, cap=cap, chip=chip) for line in lines]
