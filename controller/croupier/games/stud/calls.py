"""What the table says to a stud poker dealer, and of each hand."""

from collections.abc import Sequence

from croupier.cards import Card
from croupier.games.poker.calls import KINDS, deal_prompt, pay_prompt
from croupier.games.poker.hands import HandKind, Strength, strength
from croupier.games.poker.round import seats_named
from croupier.games.stud.round import StudRound
from croupier.games.stud.rules import qualifies
from croupier.games.stud.states import State
from croupier.games.terms import Place, Prompt, Summary
from croupier.words import _


def prompt(round_: StudRound) -> Prompt:
    match round_.state:
        case State.DEALING:
            return deal_prompt(round_.deal[round_.dealt])
        case State.DECIDING | State.UNREAD if waiting := round_.undecided():
            return Prompt("decide", _("{seats}: raise or fold?", seats=seats_named(waiting)), seat=waiting[0], hand=1)
        case State.DECIDING | State.UNREAD:
            return Prompt("reveal", _("Turn the bank’s cards and press Reveal."))
        case State.BUYING:
            seat = round_.buyer
            return Prompt("draw", _("Seat {seat} buys: draw one card, face up.", seat=seat), seat=seat, hand=1)
        case State.DISCARDING:
            seat = round_.to_discard()[0]
            return Prompt("discard", _("Key the card that seat {seat} gave up.", seat=seat), seat=seat, hand=1)
        case _:
            qualified = None if round_.bank.unread else qualifies(round_.bank.strength)
            return pay_prompt(round_, qualified=qualified, bonuses=("bonus",))


def summary(round_: StudRound, hand: Place) -> Summary:
    held = round_.hand_at(hand)
    if len(held.cards) == 5 and held.is_shown and (held.bought is None or held.discarded):
        return _ranked(held.strength, bank=hand.seat is None)._replace(given_up=held.discarded)
    if hand.seat is not None and round_.has_folded(hand.seat):
        return Summary(status="folded", label=_("Fold"), given_up=held.discarded)
    if hand.seat is not None and round_.has_stayed(hand.seat):
        return Summary(status="raised", label=_("Raise"), given_up=held.discarded)
    return Summary()


def worth(shown: Sequence[Card], *, bank: bool) -> Summary:
    return _ranked(strength(shown), bank=bank) if len(shown) == 5 else Summary()


def _ranked(held: Strength, *, bank: bool) -> Summary:
    if held.kind is HandKind.HIGH_CARD and qualifies(held):
        return Summary(status=held.kind.key, label=_("Ace-king"))
    if held.kind is HandKind.HIGH_CARD and bank:
        return Summary(status="not_qualified", label=_("Not qualified"))
    return Summary(status=held.kind.key, label=KINDS[held.kind])
