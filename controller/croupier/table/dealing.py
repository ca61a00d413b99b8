"""A card's way from the shoe to its place. Every card is first set aside, and is played from there if it fits."""

from collections.abc import Iterable
from typing import Final

from croupier.cards import Card
from croupier.games.terms import BURN, Chips, Place, Spot, Stake
from croupier.messages import events
from croupier.table import betting
from croupier.table.play import Closing, Drawn, Play
from croupier.table.situation import Situation

MAX_ASIDE: Final = 64  # further cards are recorded as burnt


def take_card(s: Situation, card: Drawn) -> None:
    """A card, or the place of one that was not read, has left the shoe."""
    if s.checking:
        _count_for_check(s, card)
        return
    if s.play:
        s.play.number(card)
    else:
        card.closes = Closing(opening_bets(s), s.felt.covered())
    if len(s.aside) >= MAX_ASIDE:
        if card.value:
            s.shoe.add(card.value)
        burn(s, [card])
        return
    s.aside.append(card)
    if card.unread:
        if s.play is None and not s.holds:
            open_round_if_due(s)
        s.hold("unreadable_card", card)
    play_aside(s)
    count(s, card)


def count(s: Situation, card: Drawn, was: Card | None = None) -> None:
    """Count a card's new value against the shoe."""
    if was:
        s.shoe.exchange(was, card.value)
    elif card.value:
        s.shoe.add(card.value)
    if card.value and card.value != was and s.shoe.copies(card.value) > s.game.decks:
        announce(s)
        s.hold("surplus_card", card)


def due(s: Situation) -> Place | None:
    """Where the next card would go, holds apart."""
    if s.play:
        return s.play.due()
    if s.stage == "burning":
        return BURN
    bets = closing(s).bets if s.stage == "betting" else None
    return s.game.start(Chips(bets)).due() if bets else None


def closing(s: Situation) -> Closing:
    """The first card closes the bets when it leaves the shoe, however long a hold keeps it from its place."""
    return (s.aside and s.aside[0].closes) or Closing(opening_bets(s), s.felt.covered())


def opening_bets(s: Situation) -> dict[Spot, Stake]:
    return s.game.admit({spot: stake for spot, stake in s.felt.bets().items() if spot.name in s.game.opening_spots})


def open_round_if_due(s: Situation) -> None:
    if s.stage == "betting" and (bets := closing(s).bets):
        open_round(s, bets)


def open_round(s: Situation, bets: dict[Spot, Stake]) -> None:
    covered = closing(s).covered
    play = s.play = Play(s.game, dict(bets), set(covered), guarded=s.setup.deal_guard_ms > 0)
    for card in s.aside:
        play.number(card)
    for spot in sorted(covered ^ s.felt.covered()):  # chips that have moved since
        if str(spot) in s.felt.sensors:
            betting.sense(s, str(spot), s.felt.sensor(spot))


def play_aside(s: Situation, up_to: Drawn | None = None) -> None:
    """Play the cards set aside, in order, as far as they fit."""
    while s.aside and not s.held and (up_to is None or up_to in s.aside):
        if s.play is None:
            open_round_if_due(s)
        place, card = due(s), s.aside[0]
        if place is BURN:
            s.shoe.burn_left -= 1
            burn(s, [card])
        elif place and s.play:
            play_card(s, s.play, s.aside.pop(0))
        else:
            _hold_unless_ruled(s)
            return


def play_card(s: Situation, play: Play, card: Drawn) -> None:
    begin(s, play)
    play.add_card(card)
    play.quiet_from_ms = s.memory.now_ms


def begin(s: Situation, play: Play) -> None:
    if play.begun:
        return
    play.begun, s.memory.last_check = True, None
    bets = [
        events.PlacedBet(seat=spot.seat, spot=spot.name, amount=stake.amount, stake_from=stake.source)
        for spot, stake in play.bets.items()
    ]
    setup = s.setup
    s.emit(events.RoundStarted(game=setup.game, bets=bets, limits=setup.limits, rules=setup.rules, dealer=s.dealer))


def burn(s: Situation, cards: Iterable[Drawn]) -> None:
    burnt = list(cards)
    for card in burnt:
        card.place = BURN
        if card in s.aside:
            s.aside.remove(card)
    _announce(s, burnt)


def announce(s: Situation) -> None:
    """Publish what has changed about the cards."""
    play = s.play
    if play is None:
        cards = s.aside
    elif play.stuck is None:
        cards, play.untouched = play.cards[play.untouched :] + s.aside, len(play.cards)
    else:  # the places of the round's cards are not settled yet
        cards = [card for card in play.cards + s.aside if card.told_place is None]
    if cards:
        _announce(s, cards)


def _announce(s: Situation, cards: Iterable[Drawn]) -> None:
    shown, moved = [], []
    for card in cards:
        value = s.play.shown(card) if s.play else None
        place, told = card.place, card.told_place
        if (place is told and value == card.told_value) or card.unread:
            continue
        if told is None:
            drawn = events.CardDrawn(n=card.n, to=place.to, seat=place.seat, hand=place.hand, card=value)
            s.emit(drawn, secret=None if value else card.value)
        elif value not in (None, card.told_value):
            shown.append(_placed(card, value))
        elif place[:3] != told[:3]:
            moved.append(_placed(card, value))
        card.told_place, card.told_value = place, value
        card.seen |= value is not None
    if moved:
        s.emit(events.CardsMoved(cards=moved))
    if shown:
        s.emit(events.CardsShown(cards=shown))


def _placed(card: Drawn, value: Card | None) -> events.PlacedCard:
    return events.PlacedCard(n=card.n, to=card.place.to, seat=card.place.seat, hand=card.place.hand, card=value)


def _hold_unless_ruled(s: Situation) -> None:
    if s.live and s.live.round.finished and not s.live.withheld:
        return  # the round is settled first, and that result stands
    if not s.live:
        for card in s.aside:
            card.ruled = False
    if not all(card.ruled for card in s.aside):
        announce(s)
        s.hold("unexpected_card", cause="guard" if s.play and s.play.guarding else "")


def _count_for_check(s: Situation, card: Drawn) -> None:
    if card.value:
        s.shoe.add(card.value)
        burn(s, [card])
    else:
        s.memory.check_no_reads = (s.memory.check_no_reads or 0) + 1
