"""The real daemon, killed at random instants while it plays."""

import itertools
import json
import random
import threading
import time
from contextlib import closing

from croupier.journal import reader
from tests.faults.house import House
from tests.support.live import LiveTable
from tests.support.programs import wait_for


class KilledError(Exception):
    pass


class Executioner:
    def __init__(self, table, rng, kills):
        self.table, self.rng, self.left, self.killed = table, rng, kills, 0
        self.ids = itertools.count()
        self.ready = False

    def persist(self, action):
        """Does it again after each kill, as a dealer or a client would, until it is seen to be done."""
        while True:
            try:
                if not self.ready:
                    self.start()
                return action()
            except KilledError:
                assert self.table.process.returncode == -9, self.table.log
                self.ready, self.killed = False, self.killed + 1

    def start(self):
        self.table.launch()
        in_start_up = self.rng.random() < 0.15
        if in_start_up:
            self.arm(self.rng.uniform(0.2, 1.0))
        self.command({"id": f"ping-{next(self.ids)}", "do": "ping"}, resend_s=0.05)  # its reply follows the backlog
        if not in_start_up:
            self.arm(self.rng.uniform(0, 0.15))
        if self.table.state["phase"] == "held":
            assert self.command({"id": f"resume-{next(self.ids)}", "do": "resume"})["ok"]
        self.ready = True

    def arm(self, delay_s):
        if self.left:
            self.left -= 1
            threading.Timer(delay_s, self.table.process.kill).start()

    def until(self, holds):
        done = wait_for(lambda: holds() or self.table.process.poll() is not None)
        if not holds():
            raise KilledError
        return done

    def command(self, body, resend_s=60):
        while body["id"] not in self.table.replies:
            self.table.publish(json.dumps(body))
            until_s = time.monotonic() + resend_s
            self.until(lambda: body["id"] in self.table.replies or time.monotonic() > until_s)  # noqa: B023
        return self.table.replies[body["id"]]

    def reply_to(self, do, **fields):
        body = {"id": f"key-{next(self.ids)}", "do": do} | fields
        return self.persist(lambda: self.command(body))

    def key(self, do, **fields):
        reply = self.reply_to(do, **fields)
        assert reply["ok"], (do, fields, reply)

    def end_round(self, number):
        """This dealer makes no mistake, so where the table asks, its record is right."""
        if not self.reply_to("next")["ok"]:
            assert number in (event["round"] for event in self.table.of_type("table_asked"))
            self.reply_to("resume")  # A start's own Resume may have answered already.
            self.key("next")

    def card(self, value, number):
        def draw():
            if len(self.table.of_type("card_drawn")) < number:
                self.table.shoe.draw(value)
            self.until(lambda: len(self.table.of_type("card_drawn")) >= number)

        self.persist(draw)


def play_through_kills(folder, port, game, kills, seed):
    """Gives the numbers of rounds and events, having checked that none was lost, changed or doubled in effect."""
    house = House(game, random.Random(seed), burn=0, **({"shuffle": "each_round"} if game == "blackjack" else {}))
    house.guard_ms, house.sensors = 0, False
    config = house.config
    config["table"]["pay_seconds"] = 600
    with closing(LiveTable(folder, port, game, **config)) as table:
        wait_for(lambda: table.connection.session)
        dealer, scripts, cards = Executioner(table, random.Random(seed), kills), [], itertools.count(1)
        while dealer.killed < kills:
            house.shuffle()
            scripts.append(script := house.script())
            for spot, amount in script.bets.items():
                dealer.key("bet", seat=int(spot[0]), spot=spot[2:], amount=amount)
            for step in script.steps:
                if step.do == "card":
                    dealer.card(step.card, next(cards))
                else:
                    dealer.key("bet" if step.do == "chips" else step.do, **step.fields)
            dealer.end_round(len(scripts))
        with reader.opened(table.journal) as db:
            assert "intact" in reader.verify(db, table.journal)
            assert [json.loads(body) for body in reader.events(db, table.journal)] == list(table.events.values())
        assert not table.changed_repeats
        assert len(table.of_type("card_drawn")) == next(cards) - 1
        keys = ("seat", "hand", "bet", "outcome", "stake", "net")
        settled = [sorted(tuple(map(line.get, keys)) for line in e["payouts"]) for e in table.of_type("round_settled")]
        assert settled == [sorted(script.lines) for script in scripts]
        assert len(table.of_type("payout")) == sum(map(len, settled))
        return len(scripts), len(table.events)
