"""A dealer who does not look at the screen, works with wired keys, and makes at most one slip in a round.

A refused key, a suggestion and an alarm that does not hold all go unseen. A hold is noticed at once half the time, and
otherwise up to four cards or keys later. The dealer also notices when it is time to pay and the table has no result.
"""

import random
import time
from collections import Counter, defaultdict

from croupier.table import inputs
from tests.faults.bare import BareTable, setup_for
from tests.faults.felt import WIRED_KEYS, Step, lay_out
from tests.faults.house import House
from tests.faults.pace import Pace
from tests.faults.slips import SLIPS, Plan, forgotten_burn

FAIR = "No slip"
RULES = {"blackjack": {"decks": 6, "burn": 1, "max_hands": 4}, "stud": {"burn": 1, "buy_card": True}}  # the rest vary
PATIENCE = 40  # rounds for which a slip waits for one that has room for it


class UnwatchedRound:
    """Plays a plan until it ends, or until it is clear that one action does not mend it."""

    def __init__(self, table, plan, owed, pace):
        self.table, self.plan, self.owed, self.pace = table, plan, sorted(owed), pace
        self.left, self.done, self.marks = [], [], set()
        self.turned, self.over, self.thought_ms = False, False, []
        self.looks = []  # the tape's length at each

    def play(self):
        """Gives the marks of what became of it."""
        table, plan, lag = self.table, self.plan, self.pace.rng.choice([0, 0, 0, 0, 1, 2, 3, 4])
        table.watch()
        self.left = list(plan.steps)
        while self.left and not self.over:
            self.take(self.left.pop(0))
            if table.held and table.core.rounds.stage == "dealing" and not (plan.correction and plan.in_the_deal):
                return {"fair deal held"}
            if table.held and (lag := lag - 1) < 0:
                self.attend()
        if not self.over:
            table.wait(1500)
            if table.held or table.settled is None:
                self.attend()
        right = table.settled == self.owed and not self.over
        if "caught" not in self.marks:
            self.marks.add("harmless" if right else "silent")
        elif right and not table.held:
            self.marks.add("one action")
        if not set(table.paid) <= set(self.owed):
            self.marks.add("wrong line")
        return self.marks

    def take(self, step):
        table, plan = self.table, self.plan
        last = next((each for each in reversed(self.done) if each.do != "platform"), None)
        table.wait(plan.pauses[step] if step in plan.pauses else self.pace.before(step, last))
        self.done.append(step)
        self.turned |= step.do == "reveal"
        if step not in plan.unnoticed:
            self.tell(step)
        self.check_secrets()

    def tell(self, step):
        table, fields = self.table, step.fields
        if step.do == "card":
            table.draw(step)
        elif step.do in ("bet", "chips"):
            table.cover(f"{fields['seat']}.{fields['spot']}")
            if step.do == "bet":
                table.send("bet", "platform", **fields)
        elif step.do == "fold":
            table.cover(f"{step.to}.ante", on=False)
        elif step.do == "platform":
            table.send(role="platform", **fields)
        elif step.do in WIRED_KEYS:
            table.feed(inputs.KeyPressed(WIRED_KEYS[step.do]))
        elif table.send(step.do, **fields):  # it is on the screen alone, so the dealer sees its refusal
            self.left.insert(0, self.done.pop())
            self.attend()

    def check_secrets(self):
        if any(step and not step.up and not (step.turned and self.turned) for step in self.table.shown):
            self.marks.add("shown")

    # Once somebody looks

    def attend(self):
        table = self.table
        self.over = "caught" in self.marks
        if not self.over:
            self.marks |= {"caught"} | ({"after settlement"} if table.settled not in (None, self.owed) else set())
            table.wait(3000)
            self.over = bool(self.act(self.look()))
            table.wait(1500)
            self.key_asked_cards()
            self.check_secrets()
            self.over |= table.held or not (self.left or table.settled)

    def look(self):
        core, began = self.table.core, time.process_time()
        if core.suggestions.current():
            self.thought_ms.append(1000 * (time.process_time() - began))
        self.looks.append(len(self.table.tape))
        return core.view()

    def act(self, view):
        """Gives any refusal."""
        table, plan = self.table, self.plan
        felt = next((each for each in view.suggestions if self.is_the_felt(each)), None)
        if plan.key_missed and not table.settled and (view.hold or table.key_refused):
            self.marks.add("sign")
            self.marks |= ({"suggested"} if felt else set()) | ({"first"} if felt and felt.suggestion == 1 else set())
        if felt and plan.key_missed:
            return table.send("mend", felt.role, suggestion=felt.suggestion)
        if plan.key_missed and self.done[-1] in plan.unnoticed:
            return self.tell(self.done[-1])  # nothing has followed the key, so it is simply pressed now
        if plan.owed in self.left:
            self.left.remove(plan.owed)
            self.take(plan.owed)
        do, fields = plan.correction(table.number_of)
        if "n" in fields and not (fields["n"] or fields.get("card") or fields.get("decision")):
            return "the table has no number for the card that a correction would name"
        return table.send("revise" if table.settled and do == "correct" else do, **fields)

    def key_asked_cards(self):
        table = self.table
        while table.held and (hold := self.look().hold).code == "card_asked":
            card = table.numbered[hold.n]
            if not card or not (card.up or self.turned) or table.send("key_card", n=hold.n, card=card.card):
                return
            table.wait(1500)

    def is_the_felt(self, suggestion):
        hands, stacks = lay_out(self.done)
        layout = {
            str(who): [[self.table.number_of(card) for card in hand] for hand in each] for who, each in hands.items()
        }
        return (suggestion.layout, sorted((each.seat, each.hand, each.bet) for each in suggestion.stacks)) == (
            layout,
            stacks,
        )


class UnwatchedShift:
    """One house and one dealer. The kinds of slip take turns, with fair rounds between."""

    def __init__(self, game, seed, pace=Pace, **rules):
        self.house = House(game, random.Random(f"house {seed}"), **RULES[game] | rules)
        self.pace = pace(random.Random(f"dealer {seed}"))
        self.setup, self.table = setup_for(self.house), None
        self.counts, self.thought_ms = defaultdict(Counter), []

    def play_each_slip(self):
        for name, slip in SLIPS[self.house.game].items():
            if slip is forgotten_burn:
                self.table = None
            for _ in range(PATIENCE):
                if self.play_round(name, slip):
                    break

    def plan_round(self, burns):
        script = self.house.ordinary_script(self.house.rng.randint(1, 7))
        bets = [
            Step("bet", to=int(spot[0]), fields={"seat": int(spot[0]), "spot": spot[2:], "amount": amount})
            for spot, amount in script.bets.items()
        ]
        return UnwatchedRound(self.table, Plan([*burns, *bets, *script.steps]), script.lines, self.pace)

    def play_round(self, name=FAIR, slip=None):
        """Gives whether the slip was made."""
        played = self.plan_round(self.prepare_shoe())
        slipped = bool(slip and slip(played.plan, self.house, self.pace))
        marks = played.play()
        slipped &= "fair deal held" not in marks
        self.counts[name if slipped else FAIR].update(["rounds", *marks])
        self.thought_ms += played.thought_ms * (len(played.plan.bets) == 7)
        self.clear_up(marks)
        return slipped

    def prepare_shoe(self):
        house = self.house
        if self.table and not house.needs_shuffle:
            return []
        if self.table and not house.each_round:
            self.table.send("new_shoe")
        self.table = self.table or BareTable(self.setup)
        return self.shuffle()

    def shuffle(self):
        self.house.shuffle()
        return [Step("card", self.house.draw(), up=False) for _ in range(self.house.rules["burn"])]

    def clear_up(self, marks):
        table = self.table
        for name in sorted(table.covered):
            table.cover(name, on=False)
        table.wait(self.pace.between_rounds())
        if not marks & {"harmless", "one action"} or not table.core.at_rest:
            self.table = None
