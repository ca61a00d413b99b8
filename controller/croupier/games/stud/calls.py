"""What the table says to a stud poker dealer, and of each hand."""

from collections.abc import Sequence
from typing import Final

from croupier.cards import Card
from croupier.games.stud.hands import Kind, Strength, qualifies, strength
from croupier.games.stud.round import StudRound, seats_named
from croupier.games.stud.states import State
from croupier.games.terms import PAY, Place, Prompt, Summary
from croupier.words import _, joined

KINDS: Final = {
    Kind.HIGH_CARD: _("High card"),
    Kind.PAIR: _("Pair"),
    Kind.TWO_PAIR: _("Two pair"),
    Kind.THREE_OF_A_KIND: _("Three of a kind"),
    Kind.STRAIGHT: _("Straight"),
    Kind.FLUSH: _("Flush"),
    Kind.FULL_HOUSE: _("Full house"),
    Kind.FOUR_OF_A_KIND: _("Four of a kind"),
    Kind.STRAIGHT_FLUSH: _("Straight flush"),
    Kind.ROYAL_FLUSH: _("Royal flush"),
}


def prompt(round_: StudRound) -> Prompt:
    match round_.state:
        case State.DEALING:
            return _deal(round_.deal[round_.dealt])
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
            return _pay(round_)


def _deal(place: Place) -> Prompt:
    if place.seat is not None:
        text = _("Deal to seat {seat}, face down.", seat=place.seat)
    else:
        text = _("Deal the bank’s last card, face up.") if place.face_up else _("Deal to the bank, face down.")
    return Prompt("deal", text, seat=place.seat, hand=place.hand)


def _pay(round_: StudRound) -> Prompt:
    won = {result.bet for result in round_.results() if result.fate.outcome == "win"}
    calls = []
    if not round_.bank.unread and not qualifies(round_.bank.strength):
        calls.append(_("The bank does not qualify"))
    elif not round_.bank.unread and not won - {"bonus"}:
        antes = {
            result.fate.outcome
            for result in round_.results()
            if result.bet == "ante" and round_.has_raised(result.seat)
        }
        calls += [_("Bank wins")] * (antes != {"push"}) + [_("Push")] * ("push" in antes)
    if "bonus" in won:
        calls.append(_("Bonus paid"))
    return PAY._replace(call=joined(calls, ". ")) if calls else PAY


def summary(round_: StudRound, hand: Place) -> Summary:
    held = round_.bank if hand.seat is None else round_.hands[hand.seat]
    shown = len(held.cards) == 5 and all(card.place.face_up and card.value for card in held.cards)
    if shown and (held.bought is None or held.discarded):
        return _ranked(held.strength, bank=hand.seat is None)._replace(given_up=held.discarded)
    if hand.seat is not None and round_.has_folded(hand.seat):
        return Summary(status="folded", label=_("Fold"), given_up=held.discarded)
    if hand.seat is not None and round_.has_raised(hand.seat):
        return Summary(status="raised", label=_("Raise"), given_up=held.discarded)
    return Summary()


def worth(shown: Sequence[Card], *, bank: bool) -> Summary:
    return _ranked(strength(shown), bank=bank) if len(shown) == 5 else Summary()


def _ranked(held: Strength, *, bank: bool) -> Summary:
    if held.kind is Kind.HIGH_CARD and qualifies(held):
        return Summary(status=held.kind.key, label=_("Ace-king"))
    if held.kind is Kind.HIGH_CARD and bank:
        return Summary(status="not_qualified", label=_("Not qualified"))
    return Summary(status=held.kind.key, label=KINDS[held.kind])
