"""The words that the poker games share."""

from collections.abc import Collection, Iterable
from typing import Final

from croupier.games.poker.hands import HandKind
from croupier.games.poker.round import PokerRound
from croupier.games.terms import PAY, Place, Prompt, Result
from croupier.words import _, joined

KINDS: Final = {
    HandKind.HIGH_CARD: _("High card"),
    HandKind.PAIR: _("Pair"),
    HandKind.TWO_PAIR: _("Two pair"),
    HandKind.THREE_OF_A_KIND: _("Three of a kind"),
    HandKind.STRAIGHT: _("Straight"),
    HandKind.FLUSH: _("Flush"),
    HandKind.FULL_HOUSE: _("Full house"),
    HandKind.FOUR_OF_A_KIND: _("Four of a kind"),
    HandKind.STRAIGHT_FLUSH: _("Straight flush"),
    HandKind.ROYAL_FLUSH: _("Royal flush"),
}


def deal_prompt(place: Place) -> Prompt:
    if place.seat is not None:
        text = _("Deal to seat {seat}, face down.", seat=place.seat)
    else:
        text = _("Deal the bank’s last card, face up.") if place.face_up else _("Deal to the bank, face down.")
    return Prompt("deal", text, seat=place.seat, hand=place.hand)


def pay_prompt(
    round_: PokerRound, *, qualified: bool | None, bonuses: Collection[str], calls_a_bonus: bool = True
) -> Prompt:
    """`qualified` is None where the bank's hand is unknown or has nobody to play against."""
    results = round_.results()
    won = {result.bet for result in results if result.fate.outcome == "win"}
    calls = []
    if qualified is False:
        calls.append(_("The bank does not qualify"))
    elif qualified and won.issubset(bonuses):
        antes = set(_outcomes_of_antes(round_, results))
        calls += [_("Bank wins")] * (antes != {"push"}) + [_("Push")] * ("push" in antes)
    if calls_a_bonus and won.intersection(bonuses):
        calls.append(_("Bonus paid"))
    return PAY._replace(call=joined(calls, ". ")) if calls else PAY


def _outcomes_of_antes(round_: PokerRound, results: Iterable[Result]) -> Iterable[str]:
    return (each.fate.outcome for each in results if each.bet == "ante" and round_.has_stayed(each.seat))


def tally(round_: PokerRound) -> list[str]:
    return [hand.strength.kind.key.replace("_", " ") for hand in round_.hands.values()]
