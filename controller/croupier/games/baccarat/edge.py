"""The exact house edge of each baccarat bet, from every order of six cards out of a full shoe."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from math import perm

from croupier.games.baccarat.rules import Rules, banker_draws, fate_of_totals, player_draws
from croupier.games.terms import LOSE, Winning, house_edge


@cache
def final_totals(decks: int) -> Counter[tuple[int, int]]:
    """How many orders end in each pair of totals, the player's first."""
    ends: Counter[tuple[int, int]] = Counter()
    size = 52 * decks
    shoe = [16 * decks, *[4 * decks] * 9]  # How many cards count 0, 1, 2 and so on.
    # The order within a hand changes nothing, so each pair of values stands for both of its orders.
    pairs = [(low, high, 1 + (low != high)) for low in range(10) for high in range(low, 10)]
    for (player_low, player_high, player_orders), (banker_low, banker_high, banker_orders) in product(pairs, repeat=2):
        left, ways = list(shoe), player_orders * banker_orders
        for points in (player_low, player_high, banker_low, banker_high):
            ways *= left[points]
            left[points] -= 1
        player, banker = (player_low + player_high) % 10, (banker_low + banker_high) % 10
        for third in range(10) if player_draws(player, banker) else [None]:
            drawn, ways_so_far = (4, ways) if third is None else (5, ways * left[third])
            final = (player + (third or 0)) % 10
            if not banker_draws(player, banker, third):
                ends[final, banker] += ways_so_far * perm(size - drawn, 6 - drawn)
                continue
            for last in range(10):
                undrawn_orders = perm(size - drawn - 1, 5 - drawn)
                ends[final, (banker + last) % 10] += ways_so_far * (left[last] - (last == third)) * undrawn_orders
    return ends


def edges(rules: Rules) -> dict[str, Fraction]:
    ends = final_totals(rules.decks)
    found = {
        bet: house_edge((fate_of_totals(bet, *totals, rules), orders) for totals, orders in ends.items())
        for bet in ("player", "banker", "tie")
    }
    pair = house_edge([(Winning(rules.pair_pays), 4 * rules.decks - 1), (LOSE, 48 * rules.decks)])
    return found | {"player_pair": pair, "banker_pair": pair}
