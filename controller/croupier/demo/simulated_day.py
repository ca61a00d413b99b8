"""A simulated table's gaming day: its tray, the cage, its rated players and its changes of shift."""

import json
import random
from collections.abc import Sequence
from typing import Any, Final

from croupier.demo.simulated_table import SimulatedTable

_FLOAT_IN_MAXIMUM_BETS: Final = 20
_STEP_MS: Final = 7000


class SimulatedDay:
    """The tray holds what the dealer was told to move, but for a few chips in each shift of one that `loses`."""

    def __init__(self, table: SimulatedTable, changes_ms: Sequence[int], rng: random.Random, *, loses: bool) -> None:
        self._table, self._changes_ms, self._rng, self._loses = table, list(changes_ms), rng, loses
        limits = table.engine.table.rounds.setup.limits
        self._chip, self._float = limits.min_bet, _FLOAT_IN_MAXIMUM_BETS * limits.max_bet
        self._tray = self._followed = self._slips = self._unkeyed = 0
        self._dealers = [table.dealers_name, f"{table.dealers_name} bis"]
        table.between_rounds = self._between_rounds

    def play_the_past(self, from_ms: int, to_ms: int, rounds: int) -> None:
        """Nothing of it is published, so the pit has to ask for it."""
        table = self._table
        table.time_ms = from_ms
        table.open()
        table.send("open_table", "supervisor", amount=self._float)
        self._seat_a_player()
        spread_ms = {from_ms + (to_ms - from_ms) * number // (rounds + 1) for number in range(1, rounds + 1)}
        for start_ms in sorted(spread_ms | {change_ms for change_ms in self._changes_ms if change_ms < to_ms}):
            table.time_ms = max(table.time_ms, start_ms)
            begun = table.engine.table.round
            while table.engine.table.round == begun:
                table.time_ms += _STEP_MS
                table.step()
        table.time_ms, table.unsent = None, []

    def _between_rounds(self) -> None:
        table, rng = self._table, self._rng
        if not table.engine.table.ledger.is_open or table.engine.table.phase == "held":
            return
        self._follow_the_chips()
        if self._changes_ms and table.now_ms >= self._changes_ms[0]:
            self._change_shift()
        elif self._tray < self._float * 0.8:
            self._slips += 1
            table.send("fill", "supervisor", amount=self._float // 4, slip=f"{table.id}/{self._slips}")
        elif rng.random() < 0.3:
            table.send("buy_in", amount=self._chip * rng.choice((10, 20, 40, 100)))
        elif rng.random() < 0.1:
            self._seat_a_player()

    def _seat_a_player(self) -> None:
        table = self._table
        seat = self._rng.randint(1, table.engine.table.rounds.setup.seats)
        table.send("seat_player", "supervisor", seat=seat, player=f"{self._rng.randrange(10**6):06}")

    def _change_shift(self) -> None:
        table = self._table
        del self._changes_ms[0]
        for alarm in table.engine.table.alarms.open[:]:
            table.send("acknowledge", "supervisor", alarm=alarm.id)
        if self._loses:
            self._tray -= self._chip * self._rng.randint(1, 10)
        # A stake that was not keyed has moved chips all the same.
        least = table.engine.table.ledger.sums.cards.least
        self._tray, self._unkeyed = self._tray + least - self._unkeyed, least
        table.send("count_table", "supervisor", amount=self._tray)
        self._dealers.reverse()
        table.dealers_name = self._dealers[0]
        table.send("sign_on")

    def _follow_the_chips(self) -> None:
        """A visitor to the pit may have made entries too."""
        journal = self._table.journal
        for event in map(json.loads, journal.events(self._followed + 1, journal.last_seq - self._followed)):
            self._tray = event["amount"] if event["type"] == "table_opened" else self._tray + _into_the_tray(event)
        self._followed = journal.last_seq


def _into_the_tray(event: dict[str, Any]) -> int:
    match event:
        case {"type": "round_settled", "payouts": lines}:
            return -sum(line["net"] or 0 for line in lines)
        case {"type": "tray_filled", "amount": int(amount)}:
            return amount
        case {"type": "tray_credited" | "bought_in" | "round_adjusted", "amount": int(amount)}:
            return -amount
    return 0
