"""The simulated dealer at a real table with no devices, where it makes mistakes."""

import random
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Final

from pydantic_core import to_json

from croupier.config.table import TableConfig
from croupier.daemon.engine import Engine
from croupier.daemon.wiring import setup_of
from croupier.journal.times import now_ms, rfc3339
from croupier.journal.writer import Journal
from croupier.messages.parsing import parse_command
from croupier.messages.reply import Reply
from croupier.simulator.acts import BARE, CARD, END_PAYING, WAIT, Act, Lay, bare_cloth
from croupier.simulator.dealer import Dealer, casual_bets
from croupier.simulator.pile import Pile
from croupier.table import inputs

_PREFIXES: Final = {"blackjack": "bj", "three_card": "three"}


class SimulatedTable:
    """The daemon's own engine and journal. `step` is one thing that its dealer does."""

    def __init__(
        self,
        folder: Path,
        number: int,
        rng: random.Random,
        mistakes: float = 0.0,
        *,
        sees: bool = False,
        game: str | None = None,
        rules: Mapping[str, object] | None = None,
    ) -> None:
        """`mistakes` is the share of rounds that end in one. A table that `sees` has every card sensor and reader."""
        game = game or ("stud" if number % 3 == 0 else "blackjack")
        self.id, self._rng, self.mistakes = f"{_PREFIXES.get(game, game[:4])}-{number:02}", rng, mistakes
        table = {"id": self.id, "game": game, "currency": "CAD", "min_bet": 5, "max_bet": 500, "deal_guard_ms": 0}
        table |= {"pay_seconds": 86_400, "alert_payout": 1000, "journal": folder / f"{self.id}.sqlite3"}
        config = TableConfig.model_validate({"table": table, "rules": rules or {}, "shoe": {"port": "none"}})
        played, self.dealers_name = config.game(), f"Dealer {number}"
        self._dealer = Dealer(played, Pile(played.shoe.decks, rng), self._opening_bets)
        self.journal = Journal(config.table.journal, self.id, game, simulated=True, durable=False)
        self._setup = setup_of(config, simulated=True)
        if sees:
            signs = list(played.spec.sign_names(config.table.seats))
            spots = [f"{seat}.{spot}" for spot in played.spec.spot for seat in range(1, config.table.seats + 1)]
            self._setup = replace(self._setup, modules={"sensors-1": spots + signs}, readers={"readers": spots})
        self.engine = Engine(self.journal, self._setup)
        self.time_ms: int | None = None  # For play in the past, this stands in for the clock.
        self.patience = 0  # A hold is left to a visitor for this many steps.
        self.unkeyed = 0.1  # This share of the amounts is not keyed.
        self.between_rounds: Callable[[], None] = lambda: None
        self.unsent: list[str] = []
        self._waited = 0

    def _opening_bets(self) -> Iterator[Act]:
        """The bets keep to the limits that are in force now, which a visitor may have changed."""
        return casual_bets(self.engine.table.rounds.game, self._setup.seats, self._rng)

    def open(self) -> None:
        self.unsent += self.engine.start(rfc3339(self.now_ms)).events
        self.apply(inputs.LinkUp("shoe", {}))
        for happened in bare_cloth(self._setup):
            self.apply(happened)
        self.send("sign_on")

    def apply(self, happened: inputs.AnyInput) -> Reply | None:
        committed = self.engine.apply(happened, self.engine.table.now_ms + 1000, rfc3339(self.now_ms))
        self.unsent += committed.events
        return committed.reply

    def send(self, do: str, role: str = "dealer", **fields: object) -> Reply | None:
        payload = to_json({"id": f"{self._rng.getrandbits(64):x}", "do": do, **fields})
        return self.answer(role, self.dealers_name if role == "dealer" else "Simulated", payload)

    def answer(self, role: str, who: str, payload: bytes) -> Reply | None:
        return self.engine.answer(role, who, parse_command(payload), self.apply)

    def draw(self) -> None:
        self.apply(inputs.CardRead(self._dealer.pile.draw()))

    def step(self) -> None:
        self._waited = self._waited + 1 if self.engine.table.phase == "held" else 0
        if not 0 < self._waited <= self.patience:
            for act in self._dealer.next_acts(self.engine.table):
                if isinstance(act, Lay):
                    self._lay(act)
                else:
                    self._fumble(act, self._rng.random())
        if self.engine.table.phase == "betting" and self.engine.table.bets.keyed.stakes:
            self.step()  # The first card goes with the bets.

    def _lay(self, lay: Lay) -> None:
        is_a_win = self.engine.table.phase == "paying" and lay.amount != BARE
        if is_a_win and self._rng.random() < self.mistakes:
            lay = lay._replace(amount=lay.amount + self._setup.limits.min_bet)
        for happened in lay.seen(self._setup):
            self.apply(happened)

    def _fumble(self, act: Act, luck: float) -> None:
        if act is WAIT:
            if self.engine.table.deadline_ms is not None:
                self.apply(inputs.TimePassed())
        elif act is CARD and self.engine.table.game_round and luck < self.mistakes / 20:
            self.apply(inputs.NoRead("?"))
        elif act is CARD or (act is END_PAYING and luck < self.mistakes):  # The latter is one card too many.
            self.draw()
        else:
            self.send(**(act._replace(amount=None) if luck > 1 - self.unkeyed else act).given())
            if (decision := self._dealer.game.spec.decision.get(act.do)) and decision.platform and luck < self.mistakes:
                self.send("back")
            if act is END_PAYING:
                self.between_rounds()

    @property
    def now_ms(self) -> int:
        return self.time_ms or now_ms()
