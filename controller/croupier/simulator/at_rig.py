"""The simulated dealer at a rig: cards, chips and wired keys go through its devices, and the rest over MQTT."""

import random
import threading
from collections.abc import Sequence
from itertools import groupby
from typing import Final, NamedTuple

from croupier.messages.state import TableState
from croupier.simulator.acts import BARE, CARD, END_PAYING, WAIT, Act, Deed, Lay
from croupier.simulator.client import TableClient
from croupier.simulator.dealer import Dealer, casual_bets
from croupier.simulator.rig import Rig
from croupier.table.table import Table

PATIENCE_S: Final = 5.0
_GLANCE_S: Final = 0.1


class DealerAtRig(NamedTuple):
    rig: Rig
    client: TableClient
    pace_s: float

    def play(self, stop: threading.Event, rng: random.Random, rounds: int | None = None) -> None:
        """Plays until `stop` is set, that many rounds have been paid, or the daemon fails."""
        game, first_unpaid = self.rig.config.game(), None
        dealer = Dealer(game, self.rig.pile, lambda: casual_bets(game, self.rig.config.table.seats, rng))
        self.client.wait(lambda now: stop.is_set() or self.rig.failure or _is_all_seen(now), PATIENCE_S)
        while not stop.wait(self.pace_s) and not self.rig.failure:
            if self.client.wait(lambda _: True, 0.5) is None:
                continue
            with self.rig.daemon.paused() as table:
                unpaid = table.round + (table.phase == "paying")
                first_unpaid = first_unpaid or unpaid
                if rounds and unpaid >= first_unpaid + rounds:
                    return
                acts, turn = dealer.next_acts(table), table.turn
                is_calling = acts[-1] is CARD and _has_just_dealt(table)
            if acts[-1] is END_PAYING or is_calling:
                stop.wait(3 * self.pace_s)
            self.carry_out(acts, turn)

    def lay(self, lays: Sequence[Lay]) -> TableState | None:
        """Returns once every device that answers has seen it."""
        for each in lays:
            self.rig.put_stack(*each)
        return self.client.wait(lambda now: all(_has_seen(now, each) for each in lays), PATIENCE_S)

    def carry_out(self, deeds: Sequence[Deed], turn: int) -> bool:
        """They were chosen at that turn. False if a refused key has left the rest undone."""
        for is_by_hand, group in groupby(deeds, lambda deed: isinstance(deed, Lay)):
            if is_by_hand:
                self.lay([deed for deed in group if isinstance(deed, Lay)])
                continue
            for act in (deed for deed in group if isinstance(deed, Act)):
                if (reached := self._act(act, turn)) is None:
                    return False
                turn = reached
        return True

    def _act(self, act: Act, turn: int) -> int | None:
        """Gives the turn that it leads to."""
        if act is WAIT:
            self.client.wait(lambda now: now.turn > turn, _GLANCE_S)
            return None
        if act is CARD:
            was_in_a_round = self.rig.shoe.angel_eye.is_in_a_round
            self.rig.draw()
            if self.rig.values_later and was_in_a_round and not self.rig.shoe.angel_eye.is_in_a_round:
                # The dealer goes by the shoe, since the table cannot know that the round is over until the values come.
                self.client.wait(lambda now: now.phase in ("paying", "held"), PATIENCE_S)
        elif key := self._wired_key(act):
            self.rig.press(key)
        else:
            reply = self.client.send(**act.given(), turn=turn)
            if not (reply and reply.ok):
                return None
            if act.do not in self.rig.config.game().spec.decision:
                return turn
        state = self.client.wait(lambda now: now.turn > turn, PATIENCE_S)
        return state.turn if state else None

    def _wired_key(self, act: Act) -> str | None:
        """A wired key pressed again within its guard is ignored, so a fast dealer uses the screen."""
        decision = self.rig.config.game().spec.decision.get(act.do) if act is not END_PAYING else None
        rested = self.pace_s * 1000 >= self.rig.config.table.key_guard_ms
        if not (decision and rested and self.client.wait(lambda now: all(device.up for device in now.devices), 0)):
            return None
        key = "next" if decision.key == "Enter" else decision.name
        return key if self.rig.is_wired(f"key.{key}") else None


def _has_just_dealt(table: Table) -> bool:
    """Where no key follows the deal, the dealer's pause to call the hands is how the table checks its count."""
    log = table.rounds.log
    return log is not None and not (log.game.spec.decisions or log.round.dealing) and len(log.cards) == log.deal_size


def _is_all_seen(state: TableState) -> bool:
    return all(device.up for device in state.devices) and None not in state.amounts.values()


def _has_seen(state: TableState, lay: Lay) -> bool:
    before = "on" if lay.amount == BARE else "off"
    return state.spots.get(lay.place) != before and state.amounts.get(lay.place) in (None, lay.amount)
