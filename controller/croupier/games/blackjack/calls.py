"""What the table says to a blackjack dealer, and of each hand."""

from collections.abc import Sequence
from typing import Final

from croupier.cards import Card
from croupier.games.blackjack.round import BlackjackRound
from croupier.games.blackjack.rules import Hand, Total, is_natural, total
from croupier.games.blackjack.states import State
from croupier.games.terms import PAY, Place, Prompt, Summary, TableCard
from croupier.words import Words, _, verbatim

_BLACKJACK: Final = _("Blackjack")
_BUST: Final = _("Bust")


def prompt(round_: BlackjackRound) -> Prompt:
    match round_.state:
        case State.DEALING:
            return _deal(round_.deal[round_.dealt])
        case State.INSURANCE if round_.surrender_comes_first:
            return Prompt("insurance", _("Take insurance bets and surrenders, then press Next."), _("Insurance open"))
        case State.INSURANCE:
            return Prompt("insurance", _("Take insurance bets, then press Next."), _("Insurance open"))
        case State.SURRENDER:
            return Prompt("surrender", _("Take any surrenders, then press Next and peek."), _("Surrender?"))
        case State.PLAYING:
            return _with_reminder(_play(round_.in_turn, may_follow=_may_follow(round_)), round_)
        case State.REVEAL if round_.skipped_by_peek:
            return Prompt("reveal", _("Turn your card and press Reveal."), _BLACKJACK)
        case State.REVEAL | State.UNREAD:
            has_hole_card = round_.rules.hole_card
            text = _("Turn your card and press Reveal.") if has_hole_card else _("Press Reveal before you draw.")
            return _with_reminder(Prompt("reveal", text), round_)
        case State.DRAWING:
            return Prompt("dealer_draws", _("Draw a card for yourself."), _points(total(round_.dealer)))
        case _:
            dealer = _dealers_summary(round_)
            return PAY._replace(call=dealer.label or _("Dealer has {total}", total=dealer.total))


def _deal(place: Place) -> Prompt:
    if place.seat is not None:
        text = _("Deal to seat {seat}.", seat=place.seat)
    else:
        text = _("Deal your own card, face up.") if place.face_up else _("Deal your own card, face down.")
    return Prompt("deal", text, seat=place.seat, hand=place.hand)


def _points(hand: Total) -> Words:
    return verbatim(f"{hand.points - 10}/{hand.points}" if hand.soft and hand.points < 21 else str(hand.points))


def _may_follow(round_: BlackjackRound) -> bool:
    return round_.in_turn.owed_a_card and any(each.is_open and not each.is_made for each in round_.matches())


def _play(hand: Hand, *, may_follow: bool) -> Prompt:
    who = (_("Seat {seat}, hand {hand}") if hand.split else _("Seat {seat}")).fill(seat=hand.seat, hand=hand.number)
    if hand.owed_a_card:
        text = _("{who}: key any bet that follows, then draw one card.") if may_follow else _("{who}: draw one card.")
        return Prompt("draw", text.fill(who=who), seat=hand.seat, hand=hand.number)
    text = _("{who}: split or stand?") if hand.split_ace else _("{who}: card or stand?")
    return Prompt("decide", text.fill(who=who), _points(hand.total), hand.seat, hand.number)


def _with_reminder(prompt: Prompt, round_: BlackjackRound) -> Prompt:
    """A dealer blackjack would give a busted hand's split and double stakes back, so they stay on the cloth."""
    waiting = round_.showing().blackjack is None and round_.rules.dealer_blackjack_takes == "original"
    seats = sorted({h.seat for h in round_.hands if waiting and h.bust and (h.number > 1 or h.double is not None)})
    if not seats:
        return prompt
    reminder = _("Leave split and double stakes on seat {seats}.", seats=", ".join(map(str, seats)))
    return prompt._replace(text=prompt.text + reminder)


def summary(round_: BlackjackRound, hand: Place) -> Summary:
    if hand.seat is None:
        return _dealers_summary(round_)
    held = round_.hands_of(hand.seat)[(hand.hand or 1) - 1]
    points, soft = held.total
    if held.surrendered:
        return Summary(points, soft, "surrendered", _("Surrendered"))
    if held.blackjack:
        return Summary(points, soft, "blackjack", _BLACKJACK)
    if held.bust:
        return Summary(points, soft, "bust", _BUST)
    if held.double is not None:
        return Summary(points, soft, "doubled", _("Doubled"))
    if round_.hands.index(held) < round_.turn and not round_.skipped_by_peek:
        return Summary(points, soft, "stood", _("Stands"))
    return Summary(points or None, soft)


def worth(shown: Sequence[Card], *, bank: bool) -> Summary:
    return Summary(*total(map(TableCard, shown))) if shown else Summary()


def _dealers_summary(round_: BlackjackRound) -> Summary:
    face_up = [card for card in round_.dealer if card.place.face_up and card.value]
    if not face_up:
        return Summary()
    points, soft = total(face_up)
    if is_natural(face_up):
        return Summary(points, soft, "blackjack", _BLACKJACK)
    return Summary(points, soft, "bust", _BUST) if points > 21 else Summary(points, soft)
