"""The simulated dealer at a rig: cards, chips and wired keys go through its devices, and the rest over MQTT."""

import random
import threading
from collections.abc import Sequence
from typing import Final, NamedTuple

from croupier.messages.state import State
from croupier.simulator.client import TableClient
from croupier.simulator.dealer import CARD, END_PAYING, WAIT, Act, Dealer, casual_bets
from croupier.simulator.rig import Rig

PATIENCE_S: Final = 5.0


class DealerAtRig(NamedTuple):
    rig: Rig
    client: TableClient
    pace_s: float

    def play(self, stop: threading.Event, rng: random.Random, rounds: int | None = None) -> None:
        """Until `stop` is set, that many rounds have been paid, or the daemon fails."""
        game, first_unpaid = self.rig.config.game(), None
        dealer = Dealer(game, self.rig.pile, lambda: casual_bets(game, self.rig.config.table.seats, rng))
        while not stop.wait(self.pace_s) and not self.rig.failure:
            if (state := self.client.wait(lambda _: True, 0.5)) is None:
                continue
            with self.rig.daemon.paused() as table:
                unpaid = table.round + (table.phase == "paying")
                first_unpaid = first_unpaid or unpaid
                if rounds and unpaid >= first_unpaid + rounds:
                    return
                acts, turn = dealer.next_acts(table), table.turn
            if acts[0] is END_PAYING:
                stop.wait(3 * self.pace_s)
                self.move_chips([spot for spot, sensed in state.spots.items() if sensed == "on"], on=False)
            self._carry_out(acts, turn, state)

    def move_chips(self, spots: Sequence[str], *, on: bool) -> State | None:
        for spot in spots:
            self.rig.set_chips(spot, on)
        before = "off" if on else "on"
        return self.client.wait(lambda now: all(now.spots[spot] != before for spot in spots), PATIENCE_S)

    def _carry_out(self, acts: Sequence[Act], turn: int, state: State) -> None:
        sensed = [spot for act in acts if state.spots.get(spot := f"{act.seat}.{act.spot}") == "off"]
        self.move_chips(sensed, on=True)
        for act in acts:
            if act is CARD:
                self.rig.draw()
            elif key := self._wired_key(act, state):
                self.rig.press(key)
            elif act is not WAIT:
                if act.amount or not sensed:  # a sensor tells all but the amount
                    self.client.send(**act.given(), turn=turn)
                continue
            self.client.wait(lambda now: now.turn > turn, PATIENCE_S)

    def _wired_key(self, act: Act, state: State) -> str | None:
        """A wired key pressed again within its guard is ignored, so a fast dealer uses the screen."""
        decision = state.spec.decision.get(act.do) if state.spec and act is not END_PAYING else None
        rested = self.pace_s * 1000 >= self.rig.config.table.key_guard_ms
        if not (decision and rested and all(device.up for device in state.devices)):
            return None
        key = "next" if decision.key == "Enter" else decision.name
        return key if self.rig.is_wired(f"key.{key}") else None
