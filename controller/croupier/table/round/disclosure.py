"""What may be said of a round. Every card value, total and result in an event or a state comes through here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from croupier.cards import Card
from croupier.games.round import Round
from croupier.games.terms import ASIDE, Move, Place, Stake, Summary, stake_on
from croupier.messages import events, state
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.round.record import LoggedCard, RoundLog


def public_value(card: LoggedCard, log: RoundLog | None) -> Card | None:
    """The one test of whether a card's value may be published."""
    if log is None:
        return card.value if card.place.face_up else None  # only a burn that the rules show
    if card.place.face_up and not card.sealed and (card.seen or not log.withheld):
        return card.value
    return card.value if (card.seen or card.in_sight) and card.place is ASIDE else None


def public_round(log: RoundLog) -> Round | None:
    """The game's round, but only while its answers cannot give away a card that is not public."""
    return log.round if log.in_the_open else None


def announce(cards: Iterable[LoggedCard], log: RoundLog | None, out: Outgoing) -> None:
    """Publish what has changed about these cards since they were last announced."""
    shown, moved = [], []
    for card in cards:
        place, value, told = card.place, public_value(card, log), card.told
        if card.unread or told == (place, value):
            continue
        if told is None:
            drawn = events.CardDrawn(n=card.n, to=place.to, seat=place.seat, hand=place.hand, card=value)
            out.emit(drawn, secret=None if value else card.value)
        elif value not in (None, told[1]):
            shown.append(_placed(card, value))
        elif place[:3] != told[0][:3]:
            moved.append(_placed(card, value))
        card.told = place, value
        card.seen |= value is not None
    if moved:
        out.emit(events.CardsMoved(cards=moved))
    if shown:
        out.emit(events.CardsShown(cards=shown))


def announce_move(move: Move, sender: Sender, out: Outgoing) -> None:
    signed = out.signed(sender)
    if move.card:  # the table has only the dealer's word for which card it was
        out.emit(events.DealerIntervened(do=move.do, seat=move.seat, card=move.card, **signed))
    else:
        out.emit(events.DecisionMade(do=move.do, seat=move.seat, hand=move.hand, amount=move.stake.amount, **signed))


def _placed(card: LoggedCard, value: Card | None) -> events.PlacedCard:
    return events.PlacedCard(n=card.n, to=card.place.to, seat=card.place.seat, hand=card.place.hand, card=value)


def hands(log: RoundLog) -> tuple[dict[int, list[state.HandView]], dict[str, state.HandView]]:
    """Each seat's hands, and the shared hands by name."""
    round_ = public_round(log)
    shared = [Place(hand.name) for hand in log.game.spec.hands if not hand.per_seat]
    cards: defaultdict[Place, list[LoggedCard]] = defaultdict(list)
    for card in log.cards:
        cards[Place(*card.place[:3])].append(card)

    def view(place: Place) -> state.HandView:
        total, soft, status, label, given_up = log.game.summary(round_, place) if round_ else Summary()
        views = [state.CardView(n=c.n, card=public_value(c, log), counts=c is not given_up) for c in cards[place]]
        return state.HandView(hand=place.hand, cards=views, total=total, soft=soft, status=status, label=label)

    seats: defaultdict[int, list[state.HandView]] = defaultdict(list)
    for place in sorted(place for place in cards if place.seat):
        seats[place.seat or 0].append(view(place))
    return seats, {place.to: view(place) for place in shared}


def stacks(log: RoundLog) -> Iterator[tuple[int, int, str, Stake]]:
    """The seat, hand, name and stake of every stack in play."""
    for spot in log.bets:
        yield spot.seat, 1, spot.name, stake_on(spot, log.bets, log.game.spec)
    if round_ := public_round(log):
        yield from ((seat, *stack) for seat in round_.seats for stack in round_.stacks(seat))


def decisions(log: RoundLog) -> list[state.DecisionView]:
    """Those that a correction can name."""
    found, before = [], None
    for step in reversed(log.steps):
        if not isinstance(step, Move):
            before = step.n
        elif (declared := log.game.spec.decision.get(step.do)) and not declared.turns:
            found.append(state.DecisionView(decision=step.do, seat=step.seat, before=before))
    return found[::-1]
