"""Baccarat's settings, its drawing rule, and what each bet comes to."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, Final, Literal

from pydantic import Field, PlainValidator

from croupier.cards import DECK, Card
from croupier.games.house_rules import HouseRules
from croupier.games.terms import EVENS, LOSE, PUSH, Fate, TableCard, Winning
from croupier.section import Ratio

POINTS: Final[dict[Card | None, int]] = {card: min("A23456789TJQK".index(card[0]) + 1, 10) % 10 for card in DECK}

# By the banker's total: the player's third cards against which the banker draws.
_DRAWS_AGAINST: Final = {3: {0, 1, 2, 3, 4, 5, 6, 7, 9}, 4: {2, 3, 4, 5, 6, 7}, 5: {4, 5, 6, 7}, 6: {6, 7}}


def _burn(value: object) -> int | str:
    text = str(value).strip().lower()
    if text != "first_card" and text not in map(str, range(11)):
        raise ValueError('is not a burn. Write "first_card", or a number of cards from 0 to 10')
    return int(text) if text.isdigit() else text


class Rules(HouseRules):
    decks: int = Field(8, ge=4, le=8)
    burn: Annotated[int | Literal["first_card"], PlainValidator(_burn)] = "first_card"
    burn_on_relief: bool = False
    deal: Literal["face_up", "face_down"] = "face_up"
    commission: Literal["five_percent", "six_pays_half"] = "five_percent"
    tie_pays: Ratio = Fraction(8)
    pair_pays: Ratio = Fraction(11)


def burns_after(first_card: Card) -> int:
    return POINTS[first_card] or 10


def total(cards: Iterable[TableCard]) -> int:
    return sum(POINTS[card.value] for card in cards) % 10


def is_natural(player: int, banker: int) -> bool:
    return max(player, banker) >= 8


def player_draws(player: int, banker: int) -> bool:
    return player <= 5 and not is_natural(player, banker)


def banker_draws(player: int, banker: int, third: int | None) -> bool:
    """The totals are of two cards, and `third` is what the player's third card counts, if there was one."""
    if is_natural(player, banker):
        return False
    return banker <= 5 if third is None else banker <= 2 or third in _DRAWS_AGAINST.get(banker, ())


def fate_of_totals(bet: str, player: int, banker: int, rules: Rules) -> Fate:
    if bet == "tie":
        return Winning(rules.tie_pays) if player == banker else LOSE
    if player == banker:
        return PUSH
    if bet == "player":
        return EVENS if player > banker else LOSE
    if banker < player:
        return LOSE
    if rules.commission == "five_percent":
        return Winning(Fraction(19, 20))
    return Winning(Fraction(1, 2)) if banker == 6 else EVENS
