"""A table with no journal, on virtual time, and a watcher who notes what it publishes. A round takes milliseconds."""

from functools import cache

from croupier.config.table import TableConfig
from croupier.daemon.wiring import setup_of
from croupier.table import inputs
from croupier.table.table import Table
from tests.support.configs import sections
from tests.support.virtual import COMMAND, SUPERVISORS

LINE = ("seat", "hand", "bet", "outcome", "stake", "net")


def setup_for(house, **changes):
    """The house's rules and limits, with the timings that a config has by default."""
    made = sections(house.game, **house.config | {"sensors": True} | changes)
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
        self.tape = []  # every input, with its time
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
        self.alarms, self.shown, self.paid, self.reversals, self.settled = [], set(), [], 0, None
        self.key_refused = False
        self.numbered, self._drawing = {}, None  # the felt's cards by the table's numbers

    def feed(self, happened):
        outcome = self.core.handle(happened, self.now_ms)
        for _round, event, _secret in outcome.events:
            self._note(event)
        self.tape.append((happened, self.now_ms))
        return outcome.refusal

    def _note(self, event):
        match event.type:
            case "card_drawn" | "cards_shown" | "cards_moved":
                if event.type == "card_drawn" and event.n:
                    self.numbered.setdefault(event.n, self._drawing)
                self.shown |= {self.numbered.get(each.n) for each in getattr(event, "cards", [event]) if each.card}
            case "alarm_raised":
                self.alarms.append(event.code)
            case "action_refused":
                self.key_refused |= event.by == "dealer/(key)"
            case "payout":
                self.paid += lines_of([event])
            case "payout_reversed":
                self.reversals += 1
            case "round_settled" | "round_revised":
                self.settled = lines_of(event.payouts)

    def wait(self, ms):
        until_ms = self.now_ms + ms
        while (deadline_ms := self.core.deadline_ms) is not None and deadline_ms <= until_ms:
            self.now_ms = max(self.now_ms, deadline_ms)
            self.feed(inputs.TimePassed())
        self.now_ms = until_ms

    def draw(self, step):
        self._drawing = step
        self.feed(inputs.CardRead(step.card))

    def cover(self, name, on=True):
        if (name in self.covered) != on:
            self.covered ^= {name}
            self.feed(inputs.SpotChanged(name, on))

    def read(self, spot, amount):
        if self.readings.get(spot) != amount:
            self.readings[spot] = amount
            self.feed(inputs.StackRead(spot, amount))

    def send(self, do, role=None, about=None, **fields):
        """Gives any refusal. `about` is the felt's card, for a command that puts one into the record."""
        self._drawing = about
        role = role or ("supervisor" if do in SUPERVISORS else "dealer")
        return self.feed(inputs.Commanded(role, "test", command(do, **fields)))

    def number_of(self, step):
        return next((n for n, each in self.numbered.items() if each is step), None)

    @property
    def held(self):
        return self.core.phase == "held"


def lines_of(lines):
    return sorted(tuple(getattr(line, key) for key in LINE) for line in lines)
