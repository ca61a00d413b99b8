"""The public state. Card values come only from `Play.shown`, and the game is asked only while it is in the open."""

from collections import defaultdict
from functools import lru_cache
from typing import Final, Literal

from croupier.cards import DECK
from croupier.games.terms import Move, Summary
from croupier.messages import state
from croupier.messages.events import Line
from croupier.table import prompts
from croupier.table.offers import Offers
from croupier.table.paying import RECENT_ROUNDS
from croupier.table.play import Play
from croupier.table.situation import Situation

_SENSOR: Final[dict[bool | None, state.Sensor]] = {True: "on", False: "off", None: "unknown"}
_NO_HAND: Final = state.HandView(hand=None, cards=[])


def view(s: Situation) -> state.View:
    draw_ended_rounds(s)
    memory, play, offers, prompt = s.memory, s.play, Offers(s), prompts.prompt(s)
    layout = _layout(memory.round, play) if play else memory.last_layout
    stacks = _stacks(s)
    seats = [
        state.SeatView(
            seat=seat,
            stacks=stacks[seat],
            hands=layout.hands.get(seat, []) if layout else [],
            can_bet=[spot.name for spot in offers.can_bet if spot.seat == seat],
            can_clear=[spot.name for spot in offers.can_clear if spot.seat == seat],
            actions=offers.for_seat(seat),
        )
        for seat in range(1, s.setup.seats + 1)
    ]
    unplaced = [card for card in play.cards if card.place.to == "aside"] if play else []
    check = memory.last_check
    if memory.check_no_reads is not None:
        check = s.shoe.report(s.game.decks, memory.check_no_reads).model_copy(update={"missing": [], "surplus": []})
    return state.View(
        game=s.setup.game,
        simulated=s.setup.simulated,
        language=s.setup.language,
        round=memory.round,
        turn=memory.turn,
        phase=s.phase,
        dealer=s.dealer,
        prompt=state.PromptView(**prompt._asdict()),
        hold=prompts.hold_view(s),
        actions=offers.for_dealer(),
        supervisor_actions=offers.for_supervisor(),
        rulings=offers.rulings,
        alarms=_alarms(s, offers),
        spots={name: _SENSOR[on] for name, on in s.felt.sensors.items()},
        seats=seats,
        bank=layout.bank if layout else _NO_HAND,
        aside=[state.CardView(n=card.n, card=play.shown(card) if play else None) for card in unplaced + s.aside],
        decisions=_decisions(play) if play else [],
        payouts=layout.payouts if layout else [],
        showing=layout.round if layout else None,
        voided=layout.voided if layout else False,
        recent=memory.recent,
        shoe=state.ShoeView(drawn=s.shoe.drawn, size=len(DECK) * s.game.decks, cut_card=s.shoe.cut),
        deck_check=check,
        devices=[state.DeviceView(device=device, up=up) for device, up in memory.links.items()],
        limits=s.setup.limits,
        rules=s.setup.rules,
        spec=s.game.spec,
        placard=_placard(s.game),
    )


_placard = lru_cache(256)(state.PlacardView.of)


def draw_ended_rounds(s: Situation) -> None:
    """Put off until someone looks, since a simulation never does."""
    for number, play in s.ended:
        layout = s.memory.last_layout = _layout(number, play)
        seats = {seat: _outcome([line for line in layout.payouts if line.seat == seat]) for seat in layout.hands}
        past = state.PastRound(round=number, voided=layout.voided, bank=layout.bank, seats=seats)
        s.memory.recent = [past, *s.memory.recent[: RECENT_ROUNDS - 1]]
    s.ended.clear()


def _outcome(lines: list[Line]) -> Literal["win", "lose", "push", "mixed"]:
    moved = {line.outcome for line in lines} - {"push"}
    if len(moved) < 2:
        return moved.pop() if moved else "push"
    if any(line.net is None for line in lines):
        return "mixed"
    net = sum(line.net or 0 for line in lines)
    return "win" if net > 0 else "lose" if net < 0 else "push"


def _layout(number: int, play: Play) -> state.Layout:
    speaks = play.in_the_open
    left_out = list(play.round.left_out()) if speaks else []
    cards: defaultdict[tuple[int, int], list[state.CardView]] = defaultdict(list)
    for card in play.cards:
        if card.place.to != "aside":
            seen = state.CardView(n=card.n, card=play.shown(card), counts=card not in left_out)
            cards[card.place.seat or 0, card.place.hand or 0].append(seen)

    def hand_view(seat: int, hand: int) -> state.HandView:
        summary = play.round.summary(seat or None, hand or None) if speaks else Summary()
        return state.HandView(hand=hand or None, cards=cards[seat, hand], **summary._asdict())

    hands: defaultdict[int, list[state.HandView]] = defaultdict(list)
    for seat, hand in sorted(cards):
        if seat:
            hands[seat].append(hand_view(seat, hand))
    return state.Layout(
        round=number, hands=hands, bank=hand_view(0, 0), payouts=list(play.paid.values()), voided=play.voided
    )


def _stacks(s: Situation) -> defaultdict[int, list[state.StackView]]:
    play, order = s.play, s.game.spots()
    bets = {spot: play.round.stake(spot) for spot in play.bets} if play else s.felt.bets()
    found = [(spot.seat, 1, spot.name, bets[spot]) for spot in sorted(bets, key=lambda spot: order.index(spot.name))]
    if play and play.in_the_open:
        found += [(seat, *stack) for seat in {spot.seat for spot in bets} for stack in play.round.stacks(seat)]
    stacks: defaultdict[int, list[state.StackView]] = defaultdict(list)
    for seat, hand, bet, stake in found:
        stacks[seat].append(state.StackView(bet=bet, hand=hand, amount=stake.amount, stake_from=stake.source))
    return stacks


def _decisions(play: Play) -> list[state.DecisionView]:
    found, before = [], None
    for step in reversed(play.steps):
        if not isinstance(step, Move):
            before = step.n
        elif step.do not in ("reveal", "reopen"):
            found.append(state.DecisionView(decision=step.do, seat=step.seat, before=before))
    return found[::-1]


def _alarms(s: Situation, offers: Offers) -> list[state.AlarmView]:
    holds = [
        state.AlarmView(
            alarm=hold.id,
            code=hold.code,
            round=s.memory.round,
            seat=None,
            holds=True,
            can_acknowledge=False,
            text=prompts.hold_text(hold),
        )
        for hold in s.holds
    ]
    return holds + [
        state.AlarmView(
            alarm=alarm.id,
            code=alarm.code,
            round=alarm.round,
            seat=alarm.seat,
            holds=False,
            can_acknowledge=offers.can_acknowledge(alarm.id),
            text=prompts.alarm_text(s, alarm),
        )
        for alarm in s.memory.alarms
    ]
