"""What may be said of a round. Every card value, total and result in an event or a state comes through here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from croupier.cards import Card
from croupier.games.round import Round
from croupier.games.terms import ASIDE, Match, Move, Place, Stake, Summary, stake_on
from croupier.messages import events, state
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.round.record import LoggedCard, RoundLog


def public_value(card: LoggedCard, log: RoundLog | None) -> Card | None:
    """The one test of whether a card's value may be published."""
    if log is None:
        return card.value if card.place.face_up else None  # With no round, only a burn that the rules show is public.
    if card.place.face_up and not card.never_turned and (card.seen or not log.withheld):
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


def announce_changes(log: RoundLog | None, aside: Sequence[LoggedCard], out: Outgoing) -> None:
    if log is None:
        cards = list(aside)
    elif log.stuck is None:
        cards = [*log.changed_cards(), *aside]
    else:  # The places of the round's cards are not settled yet.
        cards = [card for card in (*log.cards, *aside) if card.told is None]
    if cards:
        announce(cards, log, out)


def announce_move(move: Move, sender: Sender, out: Outgoing) -> None:
    signed = out.signed(sender)
    if move.card:  # The table has only the dealer's word for which card it was.
        out.emit(events.DealerIntervened(do=move.do, seat=move.seat, card=move.card, **signed))
    else:
        out.emit(events.DecisionMade(do=move.do, seat=move.seat, hand=move.hand, amount=move.stake.amount, **signed))


def announce_follow(match: Match, log: RoundLog, sender: Sender, out: Outgoing) -> None:
    stack = next(each for each in log.round.matches() if each.match == match)
    told = {"bet": stack.bet, "hand": stack.hand, "amount": stack.stake.amount, "made": stack.is_made}
    out.emit(events.BetFollowed.model_validate({"seat": match.seat, "spot": match.spot} | told | out.signed(sender)))


def _placed(card: LoggedCard, value: Card | None) -> events.PlacedCard:
    return events.PlacedCard(n=card.n, to=card.place.to, seat=card.place.seat, hand=card.place.hand, card=value)


def hands(
    log: RoundLog, aside: Iterable[LoggedCard] = ()
) -> tuple[dict[int, list[state.HandView]], dict[str, state.HandView]]:
    """Each seat's hands, and the shared hands by name."""
    round_ = public_round(log)
    shared = [Place(hand.name) for hand in log.game.spec.hands if not hand.per_seat]
    cards: defaultdict[Place, list[LoggedCard]] = defaultdict(list)
    for card in (*log.cards, *aside):
        cards[Place(*card.place[:3])].append(card)

    def view(place: Place) -> state.HandView:
        total, soft, status, label, given_up = log.game.summary(round_, place) if round_ else Summary()
        views = [state.CardView(n=c.n, card=public_value(c, log), counts=c is not given_up) for c in cards[place]]
        return state.HandView(hand=place.hand, cards=views, total=total, soft=soft, status=status, label=label)

    seats: defaultdict[int, list[state.HandView]] = defaultdict(list)
    for place in sorted(place for place in cards if place.seat):
        seats[place.seat or 0].append(view(place))
    return seats, {place.to: view(place) for place in shared}


class Picture(NamedTuple):
    """How a round lies, with no card's value."""

    layout: dict[str, list[list[int]]]  # For each seat or shared hand, the numbers of each hand's cards.
    stacks: list[tuple[int, int, str]]  # The seat, hand and name of each stack that lies beside a seat's spots.
    doubled: list[int]
    given_up: list[tuple[int, int]]  # The seats and hands that have been settled by a decision.

    def of_seat(self, seat: int) -> object:
        return self.layout.get(str(seat)), [each for each in (*self.stacks, *self.given_up) if each[0] == seat]


def picture(round_: Round, cards: Iterable[tuple[int, Place]]) -> Picture:
    hands: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
    for n, place in cards:
        hands[str(place.seat or place.to), place.hand or 1].append(n)
    layout: dict[str, list[list[int]]] = {}
    for (owner, _hand), numbers in sorted(hands.items()):
        layout.setdefault(owner, []).append(numbers)
    stacks = [(seat, hand, bet) for seat in round_.seats for hand, bet, _stake in round_.stacks(seat)]
    declared = round_.spec.decision
    doubled = sorted({seat for seat, _hand, bet in stacks if bet in declared and declared[bet].amount})
    return Picture(layout, stacks, doubled, round_.ended_by_choice())


def picture_of(log: RoundLog) -> Picture:
    return picture(log.round, ((card.n or 0, card.place) for card in log.cards))


def laid_out(log: RoundLog | None) -> dict[str, Any]:
    """The layout for the event that ends a round. Cards that have no place in it are under `aside`."""
    drawn = picture_of(log) if log else Picture({}, [], [], [])
    return {"layout": drawn.layout, "doubled": drawn.doubled}


def stacks(log: RoundLog) -> Iterator[tuple[int, int, str, Stake]]:
    """The seat, hand, name and stake of every stack in play."""
    for spot in log.bets:
        yield spot.seat, 1, spot.name, stake_on(spot, log.bets, log.game.spec)
    if round_ := public_round(log):
        yield from ((seat, *stack) for seat in round_.seats for stack in round_.stacks(seat))
        if log.follows:
            yield from ((each.match.seat, each.hand, each.bet, each.stake) for each in round_.matches() if each.is_made)


def decisions(log: RoundLog) -> list[state.DecisionView]:
    """The decisions that a correction can name."""
    found, before = [], None
    for step in reversed(log.steps):
        if not isinstance(step, Move):
            before = step.n
        elif (declared := log.game.spec.decision.get(step.do)) and not declared.turns:
            found.append(state.DecisionView(decision=step.do, seat=step.seat, before=before))
    return found[::-1]
