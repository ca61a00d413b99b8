"""A real table with no devices, played by a simulated dealer who makes mistakes."""

import random
from pathlib import Path

from pydantic_core import to_json

from croupier.config.table import TableConfig
from croupier.daemon.engine import Engine
from croupier.daemon.wiring import setup_of
from croupier.journal.times import now_ms, rfc3339
from croupier.journal.writer import Journal
from croupier.messages.commands import Reply
from croupier.messages.parsing import parse_command
from croupier.simulator.pile import Pile
from croupier.table import inputs


class SimulatedTable:
    """The daemon's own engine and journal. `step` is one thing that its dealer does."""

    def __init__(self, folder: Path, number: int, rng: random.Random, mistakes: float = 0.0) -> None:
        """`mistakes` is the share of rounds that end in one."""
        game, prefix = ("stud", "stud") if number % 3 == 0 else ("blackjack", "bj")
        self.id, self._rng, self.mistakes = f"{prefix}-{number:02}", rng, mistakes
        table = {"id": self.id, "game": game, "currency": "CAD", "min_bet": 5, "max_bet": 500, "deal_guard_ms": 0}
        table |= {"pay_seconds": 86_400, "journal": folder / f"{self.id}.sqlite3"}
        config = TableConfig.model_validate({"table": table, "shoe": {"port": "none"}})
        self._game, self._dealer = config.game(), f"Dealer {number}"
        self._pile = Pile(self._game.shoe.decks, rng)
        self.journal = Journal(config.table.journal, self.id, game, simulated=True, durable=False)
        self.engine = Engine(self.journal, setup_of(config, simulated=True))
        self.time_ms: int | None = None  # in place of the clock, for play in the past
        self.patience = 0  # steps for which a hold is left to a visitor
        self.unsent: list[str] = []
        self._waited = 0

    def open(self) -> None:
        self.unsent += self.engine.start(self._time()).events
        self.apply(inputs.LinkUp("shoe", {}))
        self.send("sign_on")

    def apply(self, happened: inputs.AnyInput) -> Reply | None:
        committed = self.engine.apply(happened, self.engine.table.now_ms + 1000, self._time())
        self.unsent += committed.events
        return committed.reply

    def send(self, do: str, role: str = "dealer", **fields: object) -> Reply | None:
        given = {name: value for name, value in fields.items() if value is not None}
        payload = to_json({"id": f"{self._rng.getrandbits(64):x}", "do": do, **given})
        return self.answer(role, self._dealer if role == "dealer" else "Simulated", payload)

    def answer(self, role: str, who: str, payload: bytes) -> Reply | None:
        return self.engine.answer(role, who, parse_command(payload), self.apply)

    def draw(self) -> None:
        self.apply(inputs.CardRead(self._pile.draw()))

    def step(self) -> None:
        table = self.engine.table
        if table.phase == "held":
            self._waited += 1
            if self._waited > self.patience:
                self._answer_hold()
        elif table.phase == "paying":
            self._end_round()
        elif table.phase == "shuffling":
            self._pile.shuffle()
            self.send("new_shoe")
        elif table.phase == "burning":
            self.draw()
        elif table.phase == "betting":
            self._begin_round()
        elif table.game_round:
            self._play_on()

    def _time(self) -> str:
        return rfc3339(self.time_ms or now_ms())

    def _begin_round(self) -> None:
        rng, game = self._rng, self._game
        if game.shoe.each_round:
            self._pile.shuffle()
        for seat in sorted(rng.sample(range(1, 8), rng.randint(1, 4))):
            # A busy dealer does not key every amount.
            amount = rng.choice((500, 1000, 1000, 2500, 5000)) if rng.random() < 0.9 else None
            self.send("bet", seat=seat, spot=game.spec.spots[0].name, amount=amount)
        self.draw()

    def _play_on(self) -> None:
        round_ = self.engine.table.game_round
        move = self._game.advise(round_) if round_ else None
        if move and move.do != "card":
            self.send(move.do, seat=move.seat, spot=move.spot, card=move.card)
            if move.do == "stand" and self._rng.random() < self.mistakes:
                self.send("back")
        elif self._rng.random() < self.mistakes / 20:
            self.apply(inputs.NoRead("?"))
        else:
            self.draw()

    def _end_round(self) -> None:
        if self._rng.random() < self.mistakes:
            self.draw()  # one card too many
            return
        self.send("next")
        if self._pile.past_the_cut and not self._game.shoe.each_round:
            self.send("cut_card")

    def _answer_hold(self) -> None:
        view, self._waited = self.engine.table.view(), 0
        if view.hold and view.hold.code in ("unreadable_card", "card_asked"):
            self.send("key_card", card=self._pile.draw(), n=view.hold.n if view.hold.code == "card_asked" else None)
        elif view.rulings:
            self.send("ruling", "supervisor", remedy=view.rulings[0], reason="Simulated supervisor")
        else:
            self.send("void", "supervisor", reason="Simulated supervisor")


def play_the_past(table: SimulatedTable, rounds: int, rng: random.Random) -> None:
    """Opens the table some hours ago. Nothing of that is published, so the pit has to ask for it."""
    end_ms = now_ms()
    step_ms = rng.randint(6000, 8000)
    table.time_ms = end_ms - rounds * 16 * step_ms
    table.open()
    while table.time_ms < end_ms - step_ms:
        table.time_ms += step_ms
        table.step()
    table.time_ms, table.unsent = None, []
