"""A shift at one table: an erring dealer plays the felt's scripts, and a supervisor applies the manual's remedies.

The dealer notices each mistake as the manual expects: by the table's hold, or by checking the display against the felt
before `reveal`. A wrong or doubled read of the dealer's own draws would settle at once, so none is made there.
"""

import random
from collections import Counter

from croupier.cards import DECK
from croupier.games import GAMES
from croupier.table import inputs
from tests.faults.house import House
from tests.faults.posted import house_of
from tests.faults.shaky import ShakyTable


class Voided(Exception):
    pass


class Shift:
    def __init__(self, path, game, seed, rate, *, transcribe=False, twist=None, guarded=False, make_table=ShakyTable):
        """`rate` scales every fault's chance. `twist` may change a script before it is played."""
        self.house = (House if game in ("blackjack", "stud") else house_of)(game, random.Random(f"house {seed}"))
        game = self.house.game
        self.house.guard_ms = 700 if guarded else self.house.guard_ms
        self.rng, self.rate, self.twist = random.Random(f"faults {seed}"), rate, twist
        self.table = make_table(path, game, transcribe=transcribe, **self.house.config)
        self.main = next(iter(GAMES[game].spec.spot))
        self.counts = Counter()

    def fault(self, name, chance):
        happens = self.rng.random() < chance * self.rate
        self.counts[name] += happens
        return happens

    # A round

    def play_round(self):
        """Gives the lines that the felt owed."""
        table, house = self.table, self.house
        self.prepare_shoe()
        script = house.script()
        if self.twist:
            self.twist(script, house)
        self.steps, self.truth, self.revealed, self.mistakes = list(script.steps), {}, False, []
        self.folded, self.flickered = [step.fields["seat"] for step in script.steps if step.do == "fold"], False
        self.revealed = house.game == "baccarat"  # any card may settle it, as the dealer's own draws do
        self.mark = len(table.events)
        try:
            self.place_bets(script.bets)
            while self.steps:
                self.take_step(self.steps.pop(0))
            if house.game == "baccarat":  # The table waits for a further card, and may ask about this even pace.
                table.wait(2000)
                if table.phase == "asking":
                    table.do("resume")
        except Voided:
            self.counts["voided"] += 1
            self.check_money(owed := [])
            house.cards.clear()
        else:
            self.check_money(owed := script.lines)
            self.finish_paying()
        self.counts["rounds"] += 1
        table.lift(*sorted(table.on))
        table.sensors_up()
        return owed

    def check_money(self, owed):
        events = self.table.events[self.mark :]
        ends = [event for event in events if event["type"] in ("round_settled", "round_voided")]
        undone = {event["id"] for event in events if event["type"] == "payout_reversed"}
        paid = [event for event in events if event["type"] == "payout" and event["id"] not in undone]
        assert len(ends) == 1
        for lines in (ends[0].get("payouts", []), paid):
            found = [tuple(line[key] for key in ("seat", "hand", "bet", "outcome", "stake", "net")) for line in lines]
            assert sorted(found) == sorted(owed)

    def prepare_shoe(self):
        table, house = self.table, self.house
        if house.needs_shuffle:
            if not house.each_round and self.counts["rounds"]:
                table.do("cut_card", "new_shoe")
            house.shuffle()
            for _ in range(house.rules["burn"]):
                table.deal(self.unseen(house.draw()))
        if self.house.game == "blackjack" and self.fault("stray card", 0.02):
            table.deal(self.unseen(house.draw()))
            table.do("ruling", remedy="burn")
        assert table.phase == "betting"

    def unseen(self, card):
        """A card that nobody ever sees."""
        return self.twist.burn(card, self.house) if self.twist else card

    def place_bets(self, bets):
        table, rng = self.table, self.rng
        self.sensing = self.house.sensors and not self.fault("sensors lost", 0.03)
        if self.house.sensors and not self.sensing:
            table.sensors_down()
        seats = sorted({int(spot[0]) for spot in bets})
        missed = rng.choice(seats) if self.fault("missed bet", 0.04) else None
        for spot, amount in bets.items():
            fields = {"seat": int(spot[0]), "spot": spot[2:], "amount": amount / 100}
            if fields["seat"] == missed:
                self.mistakes.append({"change": "insert"} | fields)
            else:
                self.put_chips(**fields)
        if len(seats) < 7 and not missed and self.fault("phantom bet", 0.04):
            seat = rng.choice([seat for seat in range(1, 8) if seat not in seats])
            self.put_chips(seat, self.main, 5)
            self.mistakes.append({"change": "strike", "seat": seat, "spot": self.main})

    def put_chips(self, seat, spot, amount):
        if self.sensing:
            self.table.chips(f"{seat}.{spot}")
        if amount or not self.sensing:
            self.key("bet", seat=seat, spot=spot, amount=amount)

    def take_step(self, step):
        self.weather()
        fields = dict(step.fields)
        if fields.get("amount"):
            fields["amount"] /= 100
        if step.do == "card":
            self.take_card(step)
        elif step.do == "chips":
            self.put_chips(**fields)
        elif (
            step.do == "fold" and self.sensing and f"{fields['seat']}.ante" in self.table.on and self.rng.random() < 0.5
        ):
            self.table.lift(f"{fields['seat']}.ante")
        elif not self.miss_key(step, fields):
            self.press_wrong_key()
            self.before_reveal(step)
            self.key(step.do, **fields)
        if not (step.in_deal and self.steps[0].in_deal):
            self.answer_holds()

    def before_reveal(self, step):
        if step.do == "reveal":
            if self.fault("round voided by choice", 0.003):
                self.void()
            self.revealed = True
            for seat in self.folded:  # a flicker on its raise spot has cancelled the key
                if self.flickered and self.table.view.seats[seat - 1].hands[0].status != "folded":
                    self.table.do("fold", seat=seat)

    def finish_paying(self):
        table = self.table
        if self.house.cards and self.fault("overdraw", 0.04):
            table.deal(self.unseen(self.house.draw()))
            self.weather()
            table.do("ruling", remedy="burn")
        self.weather()
        self.answer_holds()
        assert table.phase == "paying"
        if self.rng.random() < 0.5:
            table.wait(60_000)
        else:
            table.do("next")

    # Faults that can come at any moment

    def weather(self):
        table = self.table
        if self.fault("broker lost or back", 0.01):
            table.toggle_broker()
        if self.fault("crash", 0.004):
            self.crash()
            self.resume_if_interrupted()
        if self.sensing and self.fault("sensor flicker", 0.01) and table.phase not in ("betting", "burning"):
            spot = self.rng.choice(table.setup.modules["sensors-1"])
            was_on, self.flickered = spot in table.on, True
            count, keyed = len(table.events), {(e["seat"], e["spot"]): e for e in table.of_type("bet_keyed")}
            table.chips(spot, on=not was_on)
            table.chips(spot, on=was_on)
            for gone in (event for event in table.events[count:] if event["type"] == "bet_keyed"):
                self.key_again(keyed[gone["seat"], gone["spot"]])

    def key_again(self, bet):
        """Its amount left with the chips, which the dealer sees on the display."""
        if bet["amount"] and self.table.phase != "held":
            self.table.do("bet", seat=bet["seat"], spot=bet["spot"], amount=bet["amount"] / 100)

    def crash(self):
        self.table.restart()
        if self.house.sensors and not self.sensing:
            self.table.sensors_down()

    def resume_if_interrupted(self):
        if self.table.phase == "held" and self.table.view.hold.code == "interrupted":
            self.table.do("resume")

    # Keys

    def key(self, do, **fields):
        table = self.table
        if do in ("stand", "next") and self.fault("double tap", 0.03):
            fields["turn"] = table.view.turn
            table.do(do, **fields)
            table.refuses(do, "stale", **fields)
        elif self.fault("reply lost", 0.02):
            fields["id"] = f"again-{len(table.events)}"
            table.do(do, **fields)
            count = len(table.events)
            table.do(do, **fields)
            assert len(table.events) == count
        else:
            table.do(do, **fields)

    def press_wrong_key(self):
        if not self.revealed and self.fault("wrong key", 0.03):
            view = self.table.view
            keys = [(do, seat.seat) for seat in view.seats for do in seat.actions]
            keys += [(do, None) for do in view.actions if do in ("stand", "double", "split")]
            if keys:
                do, seat = self.rng.choice(keys)
                self.table.do(do, seat=seat)
                while len(self.table.view.decisions) > len(view.decisions):  # past any stands assumed since
                    self.table.do("back")

    def miss_key(self, step, fields):
        """The dealer forgets a key and draws the next card."""
        table, card = self.table, self.steps[0] if self.steps else None
        if not card or card.do != "card" or not self.fault(f"missed {step.do}", 0.06):
            return False
        self.steps.pop(0)
        if step.do == "reveal":
            self.before_reveal(step)
        n = self.read(card.card)
        if table.phase == "held" and table.view.hold.code == "surplus_card":
            self.void()
        elif table.phase == "held":
            table.do("ruling", remedy="use_next")
            table.do(step.do, **fields)
        elif step.do == "stand":
            table.do("move_card")
        else:
            table.do("correct", change="insert", decision=step.do, n=n, **fields)
        return True

    # Cards

    def read(self, value, truly=None):
        self.table.wait(300)
        self.table.deal(value)
        return self.note(truly or value)

    def note(self, value):
        drawn = next(event for event in reversed(self.table.events) if event["type"] == "card_drawn")
        self.truth[drawn["n"]] = value
        return drawn["n"]

    def take_card(self, step):
        table, calm = self.table, not self.mistakes and self.table.phase != "held"
        if not step.in_deal:
            self.press_wrong_key()
        if calm and self.fault("no-read", 0.02):
            self.no_read(step)
        elif calm and self.truth and self.fault("card lost in an outage", 0.006):
            self.lose_card(step)
        elif calm and step.up and not self.revealed and self.fault("misread", 0.01):
            n = self.read(self.rng.choice(DECK), truly=step.card)
            self.mistakes.append({"change": "replace", "n": n, "card": step.card})
        else:
            self.read(step.card)
            if self.fault("repeat inside the window", 0.02):
                table.feed(inputs.Noted("repeat", "code"))
            if calm and not self.revealed and self.fault("double read", 0.01):
                self.mistakes.append({"change": "strike", "n": self.read(step.card)})

    def no_read(self, step):
        table, how = self.table, self.rng.choice(["rescan", "phantom", "key", "deal on"])
        table.deal("?")
        n = table.view.hold.n
        if how == "rescan":
            self.read(step.card)
        if how in ("rescan", "phantom"):
            table.do("resume")
            self.steps[:0] = [step] * (how == "phantom")
            return
        while how == "deal on" and step.in_deal and self.steps[0].in_deal and self.rng.random() < 0.7:
            self.read(self.steps.pop(0).card)
        self.weather()
        self.truth[n] = step.card
        table.do("key_card", card=step.card if step.up or step.known else None)

    def lose_card(self, step):
        table = self.table
        if self.rng.random() < 0.5:
            self.crash()
        else:
            table.feed(inputs.LinkDown("shoe"))
            table.feed(inputs.LinkUp("shoe", {}))
        table.do("key_card", card=step.card if step.up or step.known else None)
        self.note(step.card)
        table.do("resume")

    # The supervisor

    def answer_holds(self):
        table = self.table
        if self.mistakes and self.rng.random() < 0.5:
            self.end_deal()  # The mistake is noticed only once the deal is on the display.
        while self.mistakes:
            mistake = self.mistakes.pop(0)
            if mistake.get("n", 1) is None:  # it was set aside before the round had begun
                self.void()
            table.do("correct", **mistake)
        for _ in range(50):
            if table.phase == "dealing" and not (self.steps and self.steps[0].in_deal):
                self.end_deal()
            if table.phase == "asking":  # Every mistake has been mended by now, so the record is the felt.
                table.do("resume")
            if table.phase != "held":
                return
            hold = table.view.hold
            if hold.code == "card_asked":
                table.do("key_card", n=hold.n, card=self.truth[hold.n])
            elif hold.code == "surplus_card":
                table.do("ruling", remedy="play_on")
            else:
                self.counts[f"unanswered {hold.code}"] += 1
                self.void()
        raise AssertionError("the holds never end")

    def end_deal(self):
        self.table.wait(1000)
        if self.table.phase == "dealing" and self.table.view.prompt.code == "dealt":
            self.key("next")

    def void(self):
        self.table.do("void")
        raise Voided


def run_shift(path, game, seed, rounds, rate=1.0):
    """Gives the counts of rounds, voids and faults. A failure names the seed that replays it."""
    shift = Shift(path, game, seed, rate)
    try:
        for _ in range(rounds):
            shift.play_round()
        shift.table.check_delivery()
    except Exception as error:
        error.add_note(f"In round {shift.counts['rounds'] + 1}. Replay it: python -m tools.faults --seed {seed}")
        raise
    finally:
        shift.table.close()
    return +shift.counts
