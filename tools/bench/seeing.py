"""The driven daemon with 39 inputs on three modules, seven chip readers, and a dealer who keys nothing."""

import queue
from pathlib import Path

from croupier.games import GAMES
from croupier_drivers.simulated import SimulatedBus, SimulatedChips, SimulatedReaders
from tests.faults import plain_blackjack
from tests.faults.felt import Script
from tests.support.configs import sections
from tools.bench.driven import Driven

SPOTS = [f"{seat}.main" for seat in range(1, 8)]
STAKE = 4350  # eight chips


def serve_felt(config, pipe):
    """In a process of its own. Each order gives the inputs that are covered, and is answered once that is polled."""
    (wired,), (antennas,), chips = config.buses(), config.reader_buses(), SimulatedChips(SPOTS)
    chips.write_inventory(config.chips.inventory, 2)
    with (
        SimulatedBus(Path(wired.port), wired.modules) as bus,
        SimulatedReaders(Path(antennas.port), antennas.spots) as readers,
    ):
        before = set()
        while True:
            pipe.send("done")
            covered = pipe.recv()
            changed, before = covered ^ before, covered
            for name in changed:
                bus.set(name, name in covered)
            for spot in changed.intersection(SPOTS):
                readers.put(spot, chips.stack(spot, STAKE * (spot in covered)))
            assert bus.await_polls(2)
            assert changed.isdisjoint(SPOTS) or readers.await_passes(2)


class NeverSplit(plain_blackjack.Ordinary):
    """A split seat would take keys."""

    insures = 0

    def choose(self, choices, cards, up):
        return super().choose([choice for choice in choices if choice != "split"], cards, up)


class Seeing(Driven):
    def __init__(self, stack, seats):
        self.endings = queue.SimpleQueue()
        super().__init__(stack, seats)

    def sections(self):
        made = sections(port=self.broker.port, rules=self.house.rules, readers=SPOTS, table={"reveal_ms": 100})
        (module,) = made["sensors"]
        names = [*module["wiring"], *GAMES["blackjack"].spec.sign_names(7)]
        made["sensors"] = [module | {"unit": unit + 1, "wiring": names[16 * unit :][:16]} for unit in range(3)]
        return made

    def plug_in(self, context):
        self.felt, far = context.Pipe()
        process = context.Process(target=serve_felt, args=(self.config, far))
        process.start()
        self.felt.recv()
        return process

    def received(self, topic, payload, *, retained):
        super().received(topic, payload, retained=retained)
        is_hold = b'"type":"alarm_raised"' in payload and b'"holds":true' in payload
        if is_hold or b'"type":"round_settled"' in payload or b'"type":"table_asked"' in payload:
            self.endings.put(payload)

    def start(self):
        seconds = super().start()
        self.cover(set(SPOTS))
        return seconds

    def cover(self, names):
        self.covered = names
        self.felt.send(names)
        self.felt.recv()

    def play_round(self, draw):
        """The stacks on the antennas are never paid or collected, which raises alarms that hold nothing."""
        house = self.house
        house.shuffle()
        script = Script(house.limits, dict.fromkeys(SPOTS, STAKE))
        plain_blackjack.play(script, house.rules, house.draw, house.rng, NeverSplit)
        for step in script.steps:
            if step.do == "card":
                draw(step.card)
                if not step.up:
                    self.cover(self.covered | {"dealer.hole"})
                elif not step.in_deal and step.to != "dealer":
                    self.cover(self.covered | {f"{step.to}.hit"})
            elif step.do == "double":
                self.cover(self.covered | {f"{step.to}.double"})
            elif step.do == "reveal":
                self.cover(self.covered ^ {"dealer.hole", "dealer.turned"})
        while b"table_asked" in (ending := self.endings.get(timeout=60)):
            self.send("resume")  # No device has failed, so the record is right.
        assert b"round_settled" in ending, ending
        self.cover(set())
        self.send("next")
        self.cover(set(SPOTS))
