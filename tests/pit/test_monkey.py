"""Forms filled key by key while rounds, holds and alarms come and go, and another supervisor answers some of them."""

import random
import string

import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.needs("chromium"), pytest.mark.needs("mosquitto")]

SEED, FORMS, KEY_MS = 1, 10, 80
EVENTS = {"adjust": "round_adjusted", "acknowledge": "alarm_cleared", "ruling": "ruling_made"}
EVENTS |= {"correct": "round_corrected", "void": "round_voided"}
WHO = "supervisor/supervisor-1"
SAID = "#panel .done:not(:empty), .remedies .problem:not(:empty)"


class Monkey:
    def __init__(self, stage, seed):
        self.stage, self.rng = stage, random.Random(seed)
        self.table = stage.table(seed, mistakes=0.6)
        self.table.patience = 6
        self.screen, self.haste = stage.panel(self.table), 0.0

    def happen(self):
        table, roll, state = self.table, self.rng.random(), self.stage.state(self.table)
        open_ = [alarm["alarm"] for alarm in state["alarms"] if alarm["can_acknowledge"]]
        with self.stage.playing(table):
            if roll < 0.15 and (seats := staked(state)) and len(open_) < 3:
                bet = {"seat": self.rng.choice(seats), "spot": "main", "amount": 100, "outside_limits": True}
                table.send("correct", "supervisor", change="replace", reason="Under", **bet)
            elif roll < 0.3 and open_:
                table.send("acknowledge", "supervisor", alarm=self.rng.choice(open_))
            else:
                table.step()

    def pause(self):
        while self.rng.random() < self.haste:
            self.happen()
        self.screen.page.wait_for_timeout(KEY_MS)

    def type(self, name, text):
        self.screen(f".remedies [name={name}]").select_text()
        self.screen(f".remedies [name={name}]").focus()
        for letter in text:
            self.screen.page.keyboard.press(letter)
            self.pause()
        return text

    def choose(self, name, values):
        value = self.rng.choice(values)
        self.screen(f".remedies [name={name}]").select_option(str(value))
        return value

    def open(self, action):
        """Gives the state that the form was opened on."""
        state = self.stage.state(self.table)
        while action not in state["supervisor_actions"] or not staked(state) or state["round"] == 1:
            self.happen()
            state = self.stage.state(self.table)
        expect(self.screen("#panel")).to_have_attribute("data-seq", str(state["seq"]))
        self.screen(f"[data-remedy={action}]").click()
        return state

    def fill(self, action, state):
        """Gives what the record must then say."""
        rng, meant = self.rng, {"round": state["round"]}
        if action == "adjust":
            meant = {"seat": self.choose("seat", range(1, 8)), "amount": self.choose("sign", [1, -1])}
            meant["round"] = int(self.type("round", str(rng.randint(1, state["round"] - 1))))
            meant["amount"] *= 100 * int(self.type("amount", str(rng.randint(10, 999))))
        elif action == "acknowledge":
            meant = {"alarm": self.choose("alarm", [a["alarm"] for a in state["alarms"] if a["can_acknowledge"]])}
        elif action == "ruling":
            meant["remedy"] = self.choose("remedy", state["rulings"])
        elif action == "correct":
            self.choose("what", ["bet"])
            meant |= {"seat": self.choose("seat", staked(state)), "spot": "main"}
            meant["amount"] = 100 * int(self.type("amount", str(rng.randint(10, 499))))
        return meant | {"reason": self.type("reason", "".join(rng.choices(string.ascii_lowercase, k=4)))}

    def send(self):
        """Whether the page says that it was recorded. If not, it says why."""
        screen = self.screen
        screen.page.keyboard.press("Enter")
        expect(screen(f".review:not([hidden]), {SAID}").first).to_be_visible()
        if screen(".review").is_visible():
            self.pause()
            screen("[data-review=confirm]").dispatch_event("click")
        expect(screen(SAID)).to_be_visible()
        return "Done" in screen("#panel .done").text_content()


def staked(state):
    return [seat["seat"] for seat in state["seats"] if seat["stacks"]]


def test_what_is_recorded_is_what_was_typed_for_the_thing_that_was_chosen(stage):
    monkey, recorded, turned_down = Monkey(stage, SEED), {action: [] for action in EVENTS}, 0
    for number in range(FORMS):
        action, monkey.haste = list(EVENTS)[number % len(EVENTS)], monkey.rng.choice([0.15, 0.15, 0.8])
        state = monkey.open(action)
        meant = monkey.fill(action, state)
        if monkey.send():
            recorded[action].append(meant)
            if action == "ruling":
                assert stage.events(monkey.table, "alarm_cleared", by=WHO, alarm=state["hold"]["alarm"])
        else:
            turned_down += 1
            expect(monkey.screen(".remedies [name=reason]")).to_have_value(meant["reason"])
    for action, kind in EVENTS.items():
        events = [each for each in stage.events(monkey.table, kind, by=WHO) if each["reason"]]
        pairs = zip(events, recorded[action], strict=True)
        assert [{name: event[name] for name in meant} for event, meant in pairs] == recorded[action]
    assert turned_down
    assert sum(map(bool, recorded.values())) >= 3
