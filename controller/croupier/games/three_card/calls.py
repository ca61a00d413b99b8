"""What the table says to a three-card poker dealer, and of each hand."""

from collections.abc import Sequence

from croupier.cards import Card
from croupier.games.poker.calls import KINDS, deal_prompt, pay_prompt
from croupier.games.poker.hands import Strength, strength
from croupier.games.poker.round import seats_named
from croupier.games.terms import Place, Prompt, Summary
from croupier.games.three_card.round import ThreeCardRound
from croupier.games.three_card.rules import qualifies
from croupier.games.three_card.spec import SPEC
from croupier.words import _


def prompt(round_: ThreeCardRound) -> Prompt:
    if place := round_.due():
        return deal_prompt(place)
    if round_.finished:
        qualified = qualifies(round_.bank.strength) if round_.is_contested else None
        # A bonus is won in many rounds, and is on its seat's own line, so the call is only about the bank.
        pay = pay_prompt(round_, qualified=qualified, bonuses=("ante_bonus", "pair_plus"), calls_a_bonus=False)
        return pay._replace(call=_("The bank qualifies")) if qualified and pay.call is None else pay
    if waiting := round_.undecided():
        return Prompt("decide", _("{seats}: play or fold?", seats=seats_named(waiting)), seat=waiting[0], hand=1)
    return Prompt("reveal", _("Turn the bank’s cards and press Reveal."))


def summary(round_: ThreeCardRound, hand: Place) -> Summary:
    held = round_.hand_at(hand)
    if held.is_shown:
        return _ranked(held.strength, bank=hand.seat is None)
    if hand.seat is not None and round_.has_folded(hand.seat):
        return Summary(status="folded", label=_("Fold"))
    if hand.seat is not None and round_.has_stayed(hand.seat):
        return Summary(status="played", label=SPEC.bet_labels["play"])
    return Summary()


def worth(shown: Sequence[Card], *, bank: bool) -> Summary:
    return _ranked(strength(shown), bank=bank) if len(shown) == ThreeCardRound.hand_size else Summary()


def _ranked(held: Strength, *, bank: bool) -> Summary:
    if bank and not qualifies(held):
        return Summary(status="not_qualified", label=_("Not qualified"))
    return Summary(status=held.kind.key, label=KINDS[held.kind])
