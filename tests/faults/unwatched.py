"""One round under a dealer who goes by the felt, and looks at the screen only when it sounds.

A refused wired key, a suggestion and an alarm that does not hold all go unseen. A hold or a question is noticed at once
half the time, and otherwise up to four cards, keys or payments later. The dealer also notices a refusal on the screen,
and that the table has no result when the seats have been paid.
"""

import heapq
import math
from collections import Counter

from croupier.table import inputs
from tests.faults.answers import Answering
from tests.faults.cloth import ANSWER_MS

_SEEN_BY_THE_DEALER = ("card", "key", "screen")
_PAYMENTS = ("win", "lose", "swept")


class UnwatchedRound:
    def __init__(self, table, cloth):
        self.table, self.cloth, self.owed = table, cloth, sorted(cloth.script.lines)
        self.left = sorted(cloth.happenings, key=lambda each: each.at_ms)
        self.happened, self.done, self.marks = set(), [], set()  # `done` has the steps that the felt has had.
        self.turned = self.expects_a_result = self.refused = False
        self.looks = []  # The length of the table's tape at each look at the screen.
        self.diary = []  # Each happening, with the length of the tape before it.
        self._reports, self._read_ms = [], Counter()
        self._covered, self._flickering, self._lying, self._unread = set(), set(), Counter(), Counter()
        self.answering = Answering(self)

    def play(self):
        """Gives the marks of what became of it."""
        table, last_ms, patience = self.table, 0, self.patience()
        table.watch()
        while self.left and "supervisor" not in self.marks:
            each = self.left.pop(0)
            self.wait(each.at_ms - last_ms)
            last_ms = each.at_ms
            self.do(each)
            patience -= table.needs_an_answer and (each.kind in _SEEN_BY_THE_DEALER or each.why in _PAYMENTS)
            if patience < 0 or self.refused or (each.kind == "look" and (table.needs_an_answer or not table.settled)):
                self.attend()
                patience = self.patience()
        if "supervisor" not in self.marks:
            self.wait(5000)
        return self.judge()

    def patience(self):
        return self.cloth.rng.choice([0, 0, 0, 0, 1, 2, 3, 4])

    def do(self, each):
        self.happened.add(each)
        self.diary.append((len(self.table.tape), self.table.now_ms, each))
        if each.kind in ("card", "step"):
            self.done.append(each.step)
            self.turned |= each.step.do == "reveal"
        self.expects_a_result |= each.kind == "look"
        if each.heard and each.kind not in ("step", "look"):
            at_ms = self.table.now_ms + each.lag_ms
            if each.kind == "chips":  # One reader's readings never overtake each other.
                at_ms = self._read_ms[each.name] = max(at_ms, self._read_ms[each.name])
            heapq.heappush(self._reports, (at_ms, len(self.diary), each))
            self.wait(0)

    def wait(self, ms):
        table, until_ms = self.table, self.table.now_ms + ms
        while self._reports and self._reports[0][0] <= until_ms:
            at_ms, _order, each = heapq.heappop(self._reports)
            table.wait(at_ms - table.now_ms)
            self.tell(each)
            self.check_secrets()
        table.wait(until_ms - table.now_ms)
        self.check_secrets()

    def tell(self, each):
        table, name = self.table, each.name
        match each.kind:
            case "card":
                table.draw(each.step)
            case "key":
                table.feed(inputs.KeyPressed(name))
            case "screen":
                self.refused = bool(table.send(name, **each.value))
            case "platform" | "early":
                table.send(name, "platform", **each.value)
            case "sensor" | "flicker":
                levels = self._covered if each.kind == "sensor" else self._flickering
                (levels.add if each.value else levels.discard)(name)
                table.cover(name, (name in self._covered) != (name in self._flickering))
            case _:
                chips = self._lying if each.kind == "chips" else self._unread
                chips[name] = 0 if each.value is None else chips[name] + each.value
                table.read(name, max(0, self._lying[name] - self._unread[name]), self.cloth.house.pass_ms + ANSWER_MS)

    def check_secrets(self):
        shown = self.table.shown
        if shown and any(step and not step.up and not (step.turned and self.turned) for step in shown):
            self.marks.add("shown")
        shown.clear()

    def look(self):
        self.looks.append(len(self.table.tape))
        view = self.table.look()
        self.marks |= {"answered"} if self.table.needs_an_answer else set()
        self.check_secrets()
        return view

    def attend(self):
        self.wait(2000)
        if self.expects_a_result and not (self.table.settled or self.table.needs_an_answer):
            self.marks.add("no result")
        if not self.answering.put_right():
            self.marks.add("supervisor")
        # A dealer who has looked does not then press a key that is late.
        self.left = [each for each in self.left if not (each.why in ("late", "again") and each.step in self.done)]
        self.refused = False

    def judge(self):
        table, marks = self.table, self.marks
        marks |= {"asked"} if "asking" in table.phases else set()
        marks |= {"held"} if "held" in table.phases else set()
        marks |= {"stopped"} if marks & {"asked", "held"} else set()
        marks |= {"alarm"} if table.alarms else set()
        marks |= {"money alarm"} if {"wrong_pay", "bet_changed"} & set(table.alarms) else set()
        if not all(map(self.is_owed, table.paid)):
            marks.add("wrong line")
        if table.settled is not None:
            right = len(table.settled) == len(self.owed) and all(map(self.is_owed, table.settled))
            marks.add("right" if right else "wrong" if "answered" in marks else "silent")
            if "silent" in marks and _nets(self.priced(table.settled)) != _nets(self.owed):
                marks.add("silent net")
        return marks

    def priced(self, lines):
        """A line of unknown stake takes the amounts of its like on the felt, if it has one."""
        known = {line[:4]: line for line in self.owed}
        return [known.get(line[:4], line) if line[4] is None else line for line in lines]

    def is_owed(self, line):
        """A line whose stake the table does not know is right if its outcome is."""
        return line in self.owed or (line[4] is None and line[:4] in [each[:4] for each in self.owed])


def _nets(lines):
    """By seat, for those that win or lose. A net that is unknown equals no other."""
    nets = Counter()
    for seat, *_named, net in lines:
        nets[seat] += math.nan if net is None else net
    return {seat: net for seat, net in nets.items() if net}
