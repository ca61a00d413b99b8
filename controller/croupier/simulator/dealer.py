"""A simulated dealer, who follows the table's prompts, and players who follow sound strategy."""

import random
import threading
from typing import Final

from croupier.games.round import Round
from croupier.games.terms import Chips, Move, Spot, Stake, TableCard
from croupier.messages.state import State
from croupier.simulator.client import TableClient
from croupier.simulator.rig import Rig

_PATIENCE_S: Final = 3.0


class Dealer:
    """It keeps nothing but the chips, so it can take over a table at any point of a round."""

    def __init__(self, rig: Rig, client: TableClient, rng: random.Random, pace_s: float) -> None:
        self._rig, self._client, self._rng, self._pace_s = rig, client, rng, pace_s
        self._game = rig.config.game()

    def play(self, stop: threading.Event, rounds: int | None = None) -> None:
        """Until `stop` is set, that many rounds have been paid, or the daemon fails."""
        last_round = None
        while not stop.wait(self._pace_s) and not self._rig.failure:
            state = self._client.wait(lambda _: True, 0.5)
            if state is None:
                continue
            if last_round is None and rounds:
                last_round = state.round + rounds - (state.phase != "paying")
            if last_round and (state.round > last_round or (state.round == last_round and state.phase == "paying")):
                return
            self.act(state, stop)

    def act(self, state: State, stop: threading.Event) -> None:
        """One thing that the prompt asks for."""
        code = state.prompt.code
        if state.hold:
            self._answer_hold(state)
        elif code == "wait":
            self._await_change(state)
        elif code == "bet":
            self._take_bets(state)
        elif code == "pay":
            stop.wait(3 * self._pace_s)
            self._sweep(state)
            if self._client.wait(lambda now: now.phase == "paying", 0):
                self._client.send("next", turn=state.turn)
        elif code == "shuffle":
            self._rig.pile.shuffle()
            self._client.send("new_shoe")
        elif code == "check":
            self._client.send("end_check", "supervisor")
        elif code in ("burn", "deal"):
            self._draw(state)
        else:
            self._follow(state, self._game.advise(self._players_view(state)))

    def _take_bets(self, state: State) -> None:
        game = self._game
        if any(stack.bet == game.spec.spots[0].name for seat in state.seats for stack in seat.stacks):
            self._draw(state)
            return
        limits, count = game.limits, len(state.seats)
        bets = {}
        for seat in sorted(self._rng.sample(range(1, count + 1), self._rng.randint(1, min(count, 4)))):
            bets[Spot(seat, game.spec.spots[0].name)] = min(
                limits.min_bet * self._rng.choice((1, 2, 2, 4, 5)), limits.max_bet
            )
            sides = [
                name for name in game.spec.opening_spots if name != game.spec.spots[0].name and self._rng.random() < 0.5
            ]
            bets |= {Spot(seat, name): min(10**limits.decimals, limits.min_bet) for name in sides}
        self._move_chips({str(spot): True for spot in bets})
        for spot, amount in bets.items():
            self._client.send("bet", seat=spot.seat, spot=spot.name, amount=amount)

    def _follow(self, state: State, move: Move) -> None:
        if move.do == "card":
            self._draw(state)
        elif move.do == "bet" and state.spots.get(spot := f"{move.seat}.{move.spot}") == "off":
            self._move_chips({spot: True})
        else:
            self._key(state, move)

    def _key(self, state: State, move: Move) -> None:
        key = "next" if move.do == "stand" else move.do
        wired = self._rig.is_wired(f"key.{key}") and all(device.up for device in state.devices)
        # A wired key pressed again within its guard is ignored, so a fast dealer uses the screen.
        if wired and self._pace_s * 1000 >= self._rig.config.table.key_guard_ms:
            self._rig.press(key)
            self._await_change(state)
        else:
            self._client.send(move.do, seat=move.seat, spot=move.spot, card=move.card, turn=state.turn)

    def _draw(self, state: State) -> None:
        if not state.shoe.drawn:
            self._rig.pile.shuffle()
        if state.phase not in ("betting", "burning") and self._rig.pile.past_the_cut and "cut_card" in state.actions:
            self._client.send("cut_card")
        self._rig.draw()
        self._await_change(state)

    def _await_change(self, state: State) -> None:
        self._client.wait(lambda now: now.turn != state.turn, _PATIENCE_S)

    def _sweep(self, state: State) -> None:
        self._move_chips({spot: False for spot, sensed in state.spots.items() if sensed == "on"})

    def _move_chips(self, spots: dict[str, bool]) -> None:
        wired = {spot: on for spot, on in spots.items() if self._rig.is_wired(spot)}
        for spot, on in wired.items():
            self._rig.set_chips(spot, on)
        stale = {spot: "off" if on else "on" for spot, on in wired.items()}
        self._client.wait(lambda now: all(now.spots[spot] != old for spot, old in stale.items()), _PATIENCE_S + 5)

    def _answer_hold(self, state: State) -> None:
        """This dealer makes no mistakes, so a hold is a restart's or a visitor's. The simplest remedy will do."""
        reason = "Simulated supervisor"
        if "burn" in state.rulings:
            self._client.send("ruling", "supervisor", remedy="burn", reason=reason)
        elif "resume" in state.actions and state.hold and state.hold.code == "interrupted":
            self._client.send("resume")
        elif "void" in state.supervisor_actions:
            self._client.send("void", "supervisor", reason=reason)
        elif "play_on" in state.rulings:
            self._client.send("ruling", "supervisor", remedy="play_on", reason=reason)
        elif "resume" in state.actions:
            self._client.send("resume")
        else:
            self._client.send("key_card")

    def _players_view(self, state: State) -> Round:
        """The round as its players know it: what the table shows, and the cards that they were dealt face down."""
        spots = self._game.spec.spot
        bets = {Spot(seat.seat, s.bet): Stake(s.amount) for seat in state.seats for s in seat.stacks if s.bet in spots}
        lifted = {spot for spot in bets if state.spots.get(str(spot)) == "off"}
        round_: Round = self._game.start(Chips(bets, lifted))
        hands = [state.bank, *(hand for seat in state.seats for hand in seat.hands)]
        cards = sorted((card for hand in hands for card in hand.cards), key=lambda card: card.n or 0)
        pulled = ["2C"] * len(cards) + list(self._rig.drawn)  # a round from before a restart has no known cards
        for card, value in zip([*cards, None], [*pulled[len(pulled) - len(cards) :], None], strict=True):
            for made in state.decisions:
                if made.before == (card and card.n) and made.decision != "discard":
                    round_.replay(Move(made.decision, made.seat))
            if card and round_.due() is None:
                round_.replay(round_.reopening() or Move("reveal"))
            if card and (place := round_.due()):
                round_.take(TableCard(card.card or value, place))
        if state.prompt.code in ("discard", "dealer_draws"):
            round_.replay(Move("reveal"))
        for seat in state.seats:
            for gone in (card for hand in seat.hands for card in hand.cards if not card.counts):
                round_.replay(Move("discard", seat.seat, card=gone.card))
        return round_
