"""A table and its journal on virtual time, played in the game's own words. Amounts are in major units."""

import itertools
import json
from decimal import Decimal

from pydantic import TypeAdapter

from croupier.config.table import TableConfig
from croupier.daemon.engine import Engine
from croupier.daemon.wiring import setup_of
from croupier.journal.writer import Journal
from croupier.messages.commands import Command
from croupier.table import inputs
from tests.support.configs import sections

COMMAND = TypeAdapter(Command)
TIME = "2026-01-01T00:00:00.000Z"
MODULE = "sensors-1"
SUPERVISORS = (
    *("ruling", "correct", "revise", "void", "adjust", "acknowledge", "check_deck", "end_check", "set_limits"),
    *("open_table", "count_table", "close_table", "fill", "credit", "amend_entry", "seat_player", "unseat_player"),
)


def minor(amount):
    return int(Decimal(str(amount)) * 100)


class VirtualTable:
    id, time = "t-1", TIME

    def __init__(self, path, game="blackjack", **changes):
        """Takes the arguments of `sections`."""
        self.path, self.game = path, game
        self.events, self.on = [], set()
        self.journal = None
        self._ids = itertools.count(1)
        self.restart(**changes)

    def restart(self, **changes):
        """As after a power cut. Any changes are to its config."""
        self.close()
        if changes or not self.events:
            self.setup = setup_of(TableConfig.model_validate(sections(self.game, **changes)), simulated=False)
        self.journal = Journal(self.path, self.id, self.game, simulated=False, durable=False)
        self.engine = Engine(self.journal, self.setup)
        self.now_ms = self.engine.start_ms
        self.took(self.engine.start(self.time))
        self.feed(inputs.LinkUp("shoe", {}))
        self.sensors_up()

    def close(self):
        if self.journal:
            self.journal.close()
            self.journal = None

    def took(self, committed):
        self.events += map(json.loads, committed.events)
        return committed.reply

    def feed(self, happened):
        return self.took(self.engine.apply(happened, self.now_ms, self.time))

    # Doing

    def wait(self, ms):
        self.now_ms += ms
        deadline_ms = self.engine.table.deadline_ms
        if deadline_ms is not None and deadline_ms <= self.now_ms:
            self.feed(inputs.TimePassed())

    def sensors_up(self):
        for device, spots in self.setup.modules.items():
            self.feed(inputs.LinkUp(device, {spot: spot in self.on for spot in spots}))

    def sensors_down(self):
        self.feed(inputs.LinkDown(MODULE))

    def chips(self, *spots, on=True):
        for spot in spots:
            if (spot in self.on) != on:
                self.on ^= {spot}
                self.feed(inputs.SpotChanged(spot, on))

    def lift(self, *spots):
        self.chips(*spots, on=False)

    def bet(self, seat, amount, spot=None):
        spot = spot or {"blackjack": "main", "stud": "ante", "baccarat": "player"}[self.game]
        if self.setup.modules:
            self.chips(f"{seat}.{spot}")
        self.do("bet", seat=seat, spot=spot, amount=amount)

    def deal(self, cards):
        """A "?" is a no-read."""
        for card in cards.split():
            self.feed(inputs.NoRead("NR") if card == "?" else inputs.CardRead(card))

    def press(self, key):
        self.feed(inputs.KeyPressed(key))

    def send(self, do, role=None, **fields):
        fields |= {
            name: minor(fields[name]) for name in ("amount", "min_bet", "max_bet") if fields.get(name) is not None
        }
        if do in ("ruling", "correct", "revise", "void", "adjust", "amend_entry"):
            fields.setdefault("reason", "checked")
        command = {"id": f"c{next(self._ids)}", "do": do} | fields
        return self.obey(role or ("supervisor" if do in SUPERVISORS else "dealer"), "test", command)

    def obey(self, role, who, command):
        """As it comes over the wire, so in minor units."""
        return self.feed(inputs.Commanded(role, who, COMMAND.validate_python(command)))

    def do(self, *dos, **fields):
        for do in dos:
            reply = self.send(do, **fields)
            assert reply.ok, f"{do} {fields}: {reply.message}"

    def refuses(self, do, code="not_allowed", **fields):
        """Gives the message, having checked that the command changed nothing."""
        before = self.view
        reply = self.send(do, **fields)
        assert (reply.ok, reply.code) == (False, code)
        assert self.view == before
        return reply.message

    # Looking

    @property
    def view(self):
        return self.engine.table.view()

    @property
    def phase(self):
        return self.engine.table.phase

    def of_type(self, kind):
        return [event for event in self.events if event["type"] == kind]

    @property
    def alarms(self):
        """All that were ever raised."""
        return [event["code"] for event in self.of_type("alarm_raised")]

    @property
    def lines(self):
        (settled,) = [
            e for e in self.of_type("round_settled") if e["round"] == self.of_type("round_started")[-1]["round"]
        ]
        return settled["payouts"]

    @property
    def nets(self):
        """Of the latest round, which must be settled."""
        return _by_seat(self.lines)

    @property
    def paid(self):
        """The latest round's payout events, less those reversed."""
        round_ = self.of_type("round_started")[-1]["round"]
        undone = {event["id"] for event in self.of_type("payout_reversed")}
        return _by_seat([e for e in self.of_type("payout") if e["round"] == round_ and e["id"] not in undone])

    def hand(self, seat=None, hand=1):
        view = self.view.bank if seat is None else self.view.seats[seat - 1].hands[hand - 1]
        return " ".join(card.card or "-" for card in view.cards)

    def has_published(self, card):
        return f'"{card}"' in json.dumps(self.events) + self.engine.state()


def play(table, script):
    """A card, a sensor that is covered (+) or left bare (-), milliseconds, or a wired key."""
    for word in script.split():
        if word[0] in "+-":
            table.chips(word[1:], on=word[0] == "+")
        elif word.isdigit():
            table.wait(int(word))
        else:
            (table.press if word.islower() else table.deal)(word)
    return table


def _by_seat(lines):
    seats = {line["seat"]: [each["net"] for each in lines if each["seat"] == line["seat"]] for line in lines}
    return {seat: None if None in nets else sum(nets) / 100 for seat, nets in seats.items()}
