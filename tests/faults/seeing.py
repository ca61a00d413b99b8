"""Rounds at a table that sees, each with at most one fault. Nobody answers a hold, so the dealer simply deals on."""

import random
from collections import Counter, defaultdict
from dataclasses import replace

from croupier.table import inputs
from tests.faults.bare import BareTable, setup_for
from tests.faults.cloth import HOLE, TURNED, Cloth
from tests.faults.felt import Step
from tests.faults.house import House
from tests.faults.mishaps import MONEY_FAULTS, SIGN_FAULTS
from tests.faults.pace import Pace

CLEAN = "No fault"
SEATS = range(1, 8)
SPOTS = [f"{seat}.{spot}" for spot in ("main", "insurance") for seat in SEATS]
SIGNS = [HOLE, TURNED, *(f"{seat}.{sign}" for sign in ("hit", "double", "split") for seat in SEATS)]
READERS = {"readers-1": [f"{seat}.main" for seat in SEATS]}
PATIENCE = 15  # rounds for which a fault waits for one that has room for it


def some_signs(seed):
    rng = random.Random(seed)
    wired = rng.random()
    return [sign for sign in SIGNS if rng.random() < wired]


class SeeingShift:
    def __init__(self, seed, signs=SIGNS, **rules):
        self.house = House("blackjack", random.Random(f"house {seed}"), **{"decks": 6} | rules)
        self.rng = random.Random(f"dealer {seed}")
        self.pace, self.wired, self.on_antenna = Pace(self.rng), {*SPOTS, *signs}, self.rng.random() < 0.5
        self.setup = replace(setup_for(self.house, sensors={"wiring": SPOTS + signs}), readers=READERS)
        self.table, self.counts, self.lag_ms = None, defaultdict(Counter), self.rng.randint(300, 700)

    def play_each_fault(self):
        for name, fault in (SIGN_FAULTS | MONEY_FAULTS).items():
            if self.house.rules["hole_card"] or not name.startswith(("`hole", "`turned")):
                any(self.play_round(name, fault) for _ in range(PATIENCE))

    def play_round(self, name=CLEAN, fault=None, seats=None):
        """Gives whether the fault came about."""
        self.prepare_shoe()
        script = self.script = self.house.ordinary_script(seats or self.rng.randint(1, 7))
        cloth = Cloth(script, self.house.rules, self.wired, self.pace, on_antenna=self.on_antenna)
        faulty, table = bool(fault and fault(cloth, self.rng)), self.table
        marks = self.marks = self.play(cloth)
        if table.alarms or table.settled is None:
            marks.add("noticed")
        if {"wrong_pay", "bet_changed"} & set(table.alarms):
            marks.add("money alarm")
        if table.settled not in (None, sorted(script.lines)):
            marks.add("wrong" if table.alarms else "silent")
        marks |= {"right"} if table.settled == sorted(script.lines) else set()
        marks |= {"reversed"} if table.reversals else set()
        self.counts[name if faulty else CLEAN].update(["rounds", *marks])
        table.wait(self.pace.between_rounds())
        if table.alarms or "right" not in marks:
            self.table = None
        return faulty

    def prepare_shoe(self):
        house = self.house
        if self.table and not house.needs_shuffle:
            return
        if self.table is None:
            self.table = BareTable(self.setup)
        elif not house.each_round:
            self.table.send("new_shoe")
        house.shuffle()
        for _ in range(house.rules["burn"]):
            self.table.draw(Step("card", house.draw(), up=False))

    def play(self, cloth):
        table, start_ms, marks = self.table, self.table.now_ms, set()
        covered, flickering, lying, unread = set(), set(), Counter(), Counter()
        table.watch()
        for at_ms, each in sorted(map(self.as_reported, cloth.happenings), key=lambda pair: pair[0]):
            table.wait(start_ms + at_ms - table.now_ms)
            if each.kind == "card":
                table.draw(each.value)
            elif each.kind == "key":
                table.feed(inputs.KeyPressed(each.name))
            elif each.kind in ("sensor", "flicker"):
                levels = covered if each.kind == "sensor" else flickering
                (levels.add if each.value else levels.discard)(each.name)
                table.cover(each.name, (each.name in covered) != (each.name in flickering))
            else:
                if each.kind == "tag":
                    unread[each.name] = each.value
                else:
                    lying[each.name] = 0 if each.value is None else lying[each.name] + each.value
                table.read(f"{each.name}.main", max(0, lying[each.name] - unread[each.name]))
            if at_ms < cloth.turned_ms and any(not card.up for card in table.shown):
                marks.add("shown")
        return marks

    def as_reported(self, happening):
        """A reader takes two passes to be sure."""
        return happening.at_ms + self.lag_ms * (happening.kind in ("chips", "tag")), happening
