"""Simulated luck for a house's keyed bets. Only a real dealer knows what wins one, so this can give no edge."""

import random

from croupier.games.spec import PayRowSpec
from croupier.money import odds_of
from croupier.simulator.acts import Act
from croupier.table.round.record import RoundLog


def wins_to_key(log: RoundLog) -> list[Act]:
    """The luck follows from the deal, so it is the same each time that the dealer looks."""
    spec, dealt = log.game.spec, [card.value for card in log.cards[: log.deal_size]]
    return [
        Act("win", *spot, row=row)
        for spot in log.bets
        if spot.name in spec.keyed_spots and spot not in log.wins
        if (row := _winning_row(spec.spot[spot.name].pays, random.Random(f"{spot} {dealt}")))
    ]


def _winning_row(rows: tuple[PayRowSpec, ...], rng: random.Random) -> str | None:
    """Each row comes a little too seldom for its odds. A jackpot never comes, since that takes a supervisor."""
    row = rng.choice(rows)
    return row.name if row.odds and rng.random() < 0.9 / (odds_of(row.odds) + 1) else None
