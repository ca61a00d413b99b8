"""The part of a placard that is the same for every game."""

from collections.abc import Mapping
from fractions import Fraction

from croupier.games.spec import GameSpec
from croupier.games.terms import PayRow, PayTable, Review
from croupier.money import Limits
from croupier.words import Words, _, figure


def limit_lines(limits: Limits, spec: GameSpec) -> list[Words]:
    least, most = limits.say(limits.min_bet), limits.say(limits.max_bet)
    return [
        _("Bets from {least} to {most} {currency}.", least=least, most=most, currency=limits.currency),
        *money_rules(limits, spec),
    ]


def review_of_edges(edges: Mapping[str, Fraction], places: int) -> Review:
    note = _("House edge on {bet}: {edge}%, exactly enumerated, before rounding and any maximum payout.")
    notes = [note.fill(bet=bet, edge=figure(f"{float(edge) * 100:.{places}f}")) for bet, edge in edges.items()]
    warning = _("{bet} favours the player. Lower what it pays until the house edge is above zero.")
    return Review(notes, [warning.fill(bet=bet) for bet, edge in edges.items() if edge < 0])


def keyed_pay_tables(spec: GameSpec) -> list[PayTable]:
    # A jackpot has no odds, and is called the same in both languages.
    return [
        PayTable(spot.label, [PayRow(row.label, row.odds or "Jackpot") for row in spot.pays])
        for spot in spec.spots
        if spot.pays
    ]


def keyed_rules(spec: GameSpec) -> list[Words]:
    has_jackpot = any(row.odds is None for spot in spec.spots for row in spot.pays)
    return [_("A jackpot is paid in full at the cage, whatever the maximum win.")] * has_jackpot


def money_rules(limits: Limits, spec: GameSpec) -> list[Words]:
    own = _("{bet}: from {least} to {most} {currency}.")
    said = {spec.bet_labels[spot]: map(limits.say, both) for spot, both in limits.spots.items() if spot in spec.spot}
    lines = [own.fill(bet=bet, least=least, most=most, currency=limits.currency) for bet, (least, most) in said.items()]
    kept = _("Seat {seat} keeps its minimum of {least} {currency}.")
    lines += [
        kept.fill(seat=seat, least=limits.say(least), currency=limits.currency)
        for seat, least in limits.seat_minimums.items()
    ]
    if limits.max_payout is not None:
        lines.append(_("No bet wins more than {cap} {currency}."))
    if limits.smallest_chip > 1 and limits.rounding == "up":
        lines.append(_("Wins are rounded up to {chip} {currency}."))
    elif limits.smallest_chip > 1:
        lines.append(_("Wins are rounded down to {chip} {currency}."))
    cap, chip = limits.say(limits.max_payout or 0), limits.say(limits.smallest_chip)
    return [line.fill(currency=limits.currency, cap=cap, chip=chip) for line in lines]
