"""What a visitor does to the simulated table. Each method blocks, and works the devices as hands would."""

import random
import threading
from typing import Final

from croupier.messages.state import State
from croupier.simulator.acts import Lay
from croupier.simulator.at_rig import PATIENCE_S, DealerAtRig
from croupier.simulator.client import TableClient
from croupier.simulator.rig import Rig

_PACE_S: Final = 0.8
_DEAL_S: Final = 0.12


class Hands:
    def __init__(self, rig: Rig, client: TableClient, rng: random.Random) -> None:
        self.plugged = {"shoe": True, "sensors": True}
        self._rig, self._client, self._rng = rig, client, rng
        self._game, self._dealer = rig.config.game(), DealerAtRig(rig, client, _PACE_S)

    def has_spot(self, spot: str) -> bool:
        return self._rig.is_wired(spot)

    def move_chips(self, seat: int, spot: str, on: bool, amount: int | None) -> None:
        """An amount reaches the table as it would from chips that carry a tag: by a platform's `bet`."""
        state = self._dealer.lay([Lay(f"{seat}.{spot}", int(on))])
        if state is None:
            return
        view = state.seats[seat - 1]
        if on and amount and spot in view.can_bet and spot in self._game.spec.opening_spots:
            self._client.send("bet", "platform", seat=seat, spot=spot, amount=amount)
        elif not on and spot in view.can_clear:
            self._client.send("clear_bet", "platform", seat=seat, spot=spot)

    def clear_side_bets(self) -> None:
        """Left from one round, a bet that is made during play would count as made in the next."""
        for seat in range(1, self._rig.config.table.seats + 1):
            for spot in self._game.spec.spot.keys() - self._game.spec.opening_spots:
                self._rig.set_chips(f"{seat}.{spot}", False)

    def draw(self, *, misread: bool = False) -> State | None:
        state = self._client.wait(lambda _: True, PATIENCE_S)
        if state is None:
            return None
        if not state.shoe.drawn and not state.hold:
            self._rig.pile.shuffle()
        if self._rig.pile.past_the_cut and state.phase == "playing" and "cut_card" in state.actions:
            self._client.send("cut_card")
        self._rig.draw(misread=misread)
        if not self.plugged["shoe"]:
            return None
        return self._client.wait(lambda now: (now.turn, now.shoe) != (state.turn, state.shoe), PATIENCE_S)

    def scan_again(self) -> None:
        if self._rig.last_card:
            self._rig.shoe.draw(self._rig.last_card)

    def deal(self, stop: threading.Event) -> None:
        """One card, and then every card for as long as nobody has anything to decide."""
        state = self.draw()
        while state and state.prompt.code in ("burn", "deal", "draw", "dealer_draws") and not stop.wait(_DEAL_S):
            state = self.draw()

    def read_through(self, stop: threading.Event, short_by: int) -> None:
        self._rig.pile.shuffle()
        for _ in range(52 * self._game.shoe.decks - short_by):
            if stop.wait(0.02) or not self._client.wait(lambda now: now.prompt.code == "check", 0):
                return
            self._rig.draw()

    def set_cable(self, device: str, plugged: bool) -> None:
        end = self._rig.shoe if device == "shoe" else self._rig.buses[0]
        if plugged != self.plugged[device]:
            (end.plug if plugged else end.unplug)()
            self.plugged[device] = plugged

    def play_alone(self, stop: threading.Event) -> None:
        for device in self.plugged:
            self.set_cable(device, True)
        self._client.wait(lambda now: stop.is_set() or all(device.up for device in now.devices), PATIENCE_S)
        self._dealer.play(stop, self._rng)
