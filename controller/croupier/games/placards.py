"""The part of a placard that is the same for every game."""

from croupier.money import Limits
from croupier.words import Words


def limit_lines(limits: Limits) -> list[Words]:
    lines = [Words("Bets from {least} to {most} {currency}.", "Mises de {least} à {most} {currency}.")]
    if limits.max_payout is not None:
        lines.append(Words("No bet wins more than {cap} {currency}.", "Aucune mise ne gagne plus de {cap} {currency}."))
    if limits.smallest_chip > 1 and limits.rounding == "up":
        lines.append(
            Words("Wins are rounded up to {chip} {currency}.", "Gains arrondis aux {chip} {currency} supérieurs.")
        )
    elif limits.smallest_chip > 1:
        lines.append(
            Words("Wins are rounded down to {chip} {currency}.", "Gains arrondis aux {chip} {currency} inférieurs.")
        )
    amounts = {
        "least": limits.min_bet,
        "most": limits.max_bet,
        "cap": limits.max_payout or 0,
        "chip": limits.smallest_chip,
    }
    said = {name: limits.say(amount) for name, amount in amounts.items()}
    return [line.fill(currency=limits.currency, **said) for line in lines]
