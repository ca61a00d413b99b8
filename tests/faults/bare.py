"""A table with no journal, on virtual time, and a watcher who notes what it publishes. A round takes milliseconds.

It is driven by inputs alone, and nothing is read from it but its events, refusals, deadline, phase and state.
"""

from collections import deque
from functools import cache

from croupier.config.table import TableConfig
from croupier.daemon.wiring import setup_of
from croupier.table import inputs
from croupier.table.table import Table
from tests.support.configs import sections
from tests.support.virtual import COMMAND, SUPERVISORS

LINE = ("seat", "hand", "bet", "outcome", "stake", "net")


def default_setup(game, **changes):
    """Takes the arguments of `sections`, and gives a setup with the timings that a config has by default."""
    made = sections(game, **changes)
    for timing in ("pay_seconds", "deal_guard_ms", "key_guard_ms"):
        del made["table"][timing]
    return setup_of(TableConfig.model_validate(made), simulated=False)


@cache
def command(do, **fields):
    reason = {"reason": "checked"} if do in ("ruling", "correct", "revise", "void") else {}
    return COMMAND.validate_python({"id": "c", "do": do} | reason | fields)


class BareTable:
    def __init__(self, setup):
        self.core, self.now_ms, self.covered, self.readings = Table(setup), 0, set(), {}
        self.tape = []  # Every input, with its time.
        self.watch()
        self.feed(inputs.Started(setup))
        self.feed(inputs.LinkUp("shoe", {}))
        for device, names in setup.modules.items():
            self.feed(inputs.LinkUp(device, dict.fromkeys(names, False)))
        for device, spots in setup.readers.items():
            self.feed(inputs.LinkUp(device, {}))
            for spot in spots:
                self.read(spot, 0)

    def watch(self):
        """Forget all that has been published so far."""
        self.alarms, self.phases, self.shown, self.paid, self.settled = [], set(), set(), [], None
        self.numbered = {}  # The felt's cards by the table's numbers.
        self._unannounced = deque()

    def feed(self, happened):
        outcome = self.core.handle(happened, self.now_ms)
        for each in outcome.events:
            self._note(each.event)
        self.tape.append((happened, self.now_ms))
        self.phase = self.core.phase
        self.phases.add(self.phase)
        return outcome.refusal

    def _note(self, event):
        match event.type:
            case "card_drawn" | "cards_shown" | "cards_moved":
                if event.type == "card_drawn" and self._unannounced and event.n not in self.numbered:
                    step = self._unannounced.popleft()
                    self.numbered |= {event.n: step} if event.n else {}
                self.shown |= {self.numbered.get(each.n) for each in getattr(event, "cards", [event]) if each.card}
            case "alarm_raised":
                self.alarms.append(event.code)
            case "payout":
                self.paid += lines_of([event])
            case "round_settled":
                self.settled = self.settled or lines_of(event.payouts)

    def wait(self, ms):
        until_ms = self.now_ms + ms
        while (deadline_ms := self.core.deadline_ms) is not None and deadline_ms <= until_ms:
            self.now_ms = max(self.now_ms, deadline_ms)
            self.feed(inputs.TimePassed())
            assert self.core.deadline_ms != deadline_ms, "the table's deadline does not pass"
        self.now_ms = until_ms

    def draw(self, step):
        self._unannounced.append(step)
        self.feed(inputs.CardRead(step.card))

    def cover(self, name, on=True):
        if (name in self.covered) != on:
            self.covered ^= {name}
            self.feed(inputs.SpotChanged(name, on))

    def read(self, spot, amount, age_ms=0):
        """The request that first saw these chips was sent `age_ms` ago."""
        if self.readings.get(spot) != amount:
            self.readings[spot] = amount
            self.feed(inputs.StackRead(spot, amount, age_ms=age_ms))

    def send(self, do, role=None, about=None, **fields):
        """Gives any refusal. `about` is the felt's card, for a command that puts one into the record."""
        role = role or ("supervisor" if do in SUPERVISORS else "dealer")
        self._unannounced.extendleft([about] if about else [])
        refusal = self.feed(inputs.Commanded(role, "test", command(do, **fields)))
        if about in self._unannounced:
            self._unannounced.remove(about)
        return refusal

    def look(self):
        """The state. Any card that it shows counts as shown."""
        view = self.core.view()
        hands = [view.bank, *view.other_hands.values(), *(hand for seat in view.seats for hand in seat.hands)]
        cards = [*view.aside, *(card for hand in hands for card in hand.cards)]
        self.shown |= {self.numbered.get(card.n) for card in cards if card.card}
        return view

    def after(self, do, **fields):
        """The state that a command would leave, or None if it would be refused. This table is not told of it."""
        copy = Table(self.tape[0][0].setup)
        for happened, at_ms in self.tape:
            copy.handle(happened, at_ms)
        refusal = copy.handle(inputs.Commanded("supervisor", "test", command(do, **fields)), self.now_ms).refusal
        return None if refusal else copy.view()

    def number_of(self, step):
        return next((n for n, each in self.numbered.items() if each is step), None)

    @property
    def needs_an_answer(self):
        return self.phase in ("held", "asking")


def lines_of(lines):
    return sorted((tuple(getattr(line, key) for key in LINE) for line in lines), key=lambda line: line[:3])
