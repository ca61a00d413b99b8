"""A dealer who does just what the screen says, at any pace, under a supervisor who interrupts at any moment."""

import random
from collections import Counter

from croupier.cards import DECK
from croupier.journal.in_play import is_being_revised
from croupier.table import inputs
from tests.faults.chips import Chips, owed_by_seat, seat_of
from tests.faults.fitted import SPOTS, STAKES
from tests.support.virtual import VirtualTable

SEATS = (1, 2, 3)
MOST_STEPS = 400
RULES = {
    "blackjack": [{}, {"peek": "ace_and_ten"}, {"hole_card": False}, {"dealer_blackjack_takes": "all"}],
    "stud": [{}, {"deal": "packets"}],
    "baccarat": [{}],
}


class TableWithReaders(VirtualTable):
    """Its readers say what lies on them after each start. It keeps a diary, for the story of a failure."""

    def __init__(self, path, game, **changes):
        self.lying, self.diary = Counter(), []
        super().__init__(path, game, **changes)

    def restart(self, **changes):
        self.diary.append("restart")
        super().restart(**changes)
        self.readers_up()

    def lose_readers_for(self, ms):
        for reader in self.setup.readers:
            self.feed(inputs.LinkDown(reader))
        self.wait(ms)
        self.readers_up()

    def readers_up(self):
        for reader, spots in self.setup.readers.items():
            self.feed(inputs.LinkUp(reader, {}))
            for spot in spots:
                super().feed(inputs.StackRead(spot, self.lying[spot]))

    def lay(self, spot, amount):
        was, self.lying[spot] = self.lying[spot], amount
        if any(spot in names for names in self.setup.modules.values()):
            self.chips(spot, on=amount > 0)
        if amount != was and any(spot in spots for spots in self.setup.readers.values()):
            self.feed(inputs.StackRead(spot, amount))

    def wait(self, ms):
        self.diary.append(f"wait {ms}")
        super().wait(ms)

    def feed(self, happened):
        if isinstance(happened, inputs.Commanded):
            self.diary.append(str(happened.command.model_dump(exclude_defaults=True, exclude={"id", "reason"})))
        elif not isinstance(happened, inputs.LinkUp | inputs.TimePassed):
            self.diary.append(repr(happened))
        return super().feed(happened)


class Obeying:
    """`readers` is "none", "some" or "all", and a seat has readers on all its spots or on none."""

    def __init__(self, path, game, readers, seed):
        self.rng = rng = random.Random(f"{game} {readers} {seed}")
        seen = {"none": (), "some": rng.sample(SEATS, rng.randint(1, 2)), "all": SEATS}[readers]
        self.game, self.read = game, [f"{seat}.{spot}" for seat in seen for spot in SPOTS[game]]
        self.sensors, self.counts = rng.random() < 0.6, Counter()
        self.beside = ["purchase", *["double", "split"] * (rng.random() < 0.4)]
        table = {"pay_seconds": 4, "deal_guard_ms": rng.choice([0, 700]), "deal_pause_ms": 0}
        rules = rng.choice(RULES[game]) | ({"shuffle": "each_round"} if game == "blackjack" else {})
        self.table = TableWithReaders(path, game, sensors=self.sensors, readers=self.read, table=table, rules=rules)
        self.table.diary.append(
            f"sensors={self.sensors}, readers={seen}, beside={self.beside}, table={table}, rules={rules}"
        )

    def play_round(self):
        table, rng = self.table, self.rng
        self.chips, self.folded, self.undo = Chips(self.read, table.lay), set(), None
        self.cards, self.bets = self.shuffled(), {}
        table.diary.append("A new round:")
        self.place_bets()
        self.mark = len(table.events)
        self.draw()
        for _ in range(MOST_STEPS):
            self.check()
            if self.has_ended and not self.state["hold"] and not self.to_do and rng.random() < 0.4:
                break
            rng.choices([self.work, self.dawdle, self.interrupt], [10, 2, 4 if self.has_ended else 0.7])[0]()
        else:
            raise AssertionError("the round never ends")
        self.chips.check_ended(self.owed)
        self.chips.clear()
        if table.phase == "paying" and rng.random() < 0.5:
            table.do("next")
        table.wait(5000)
        assert not self.chips.to_do(table.view.model_dump(mode="json")), "an order comes back as the chips are taken up"
        self.counts["rounds"] += 1

    def shuffled(self):
        """Blackjack's cards are rich in naturals, pairs and busts."""
        ranks = self.rng.choice(["A8TK", "AT56", "23456789TJQKA"]) if self.game == "blackjack" else "23456789TJQKA"
        cards = [card for card in DECK if card[0] in ranks] * (1 if self.game == "stud" else 5)
        return self.rng.sample(cards, len(cards))

    def check(self):
        self.state = self.table.view.model_dump(mode="json")
        events = self.table.events[self.mark :]
        self.owed, kinds = owed_by_seat(events), {event["type"] for event in events}
        self.has_ended, self.voided = bool(kinds & {"round_settled", "round_voided"}), "round_voided" in kinds
        beside = owed_by_seat(events, self.beside)
        self.chips.owed_beside = Counter({f"{seat}.{SPOTS[self.game][0]}": net for seat, net in beside.items()})
        self.to_do = self.chips.to_do(self.state)
        self.table.diary += [f"    to do: {self.to_do}"] * bool(self.to_do)
        if self.has_ended and self.state["hold"] and is_being_revised(events):
            assert not self.to_do, "an order stands on a result that is being revised"
        else:
            self.chips.check(self.state, self.owed, () if self.has_ended else self.folded)
        assert not {"wrong_pay", "bet_changed"} & set(self.table.alarms), "a dealer who obeyed is accused"

    # The players

    def place_bets(self):
        rng, spots = self.rng, SPOTS[self.game]
        for seat in rng.sample(SEATS, rng.randint(1, 3)):
            opening = {"blackjack": ["main"], "stud": spots[: rng.randint(1, 2)], "baccarat": rng.sample(spots, 2)}
            for spot in opening[self.game]:
                self.bet(seat, spot, rng.choice(STAKES))

    def bet(self, seat, spot, amount):
        name = f"{seat}.{spot}"
        self.bets[name] = amount
        self.chips.put(name, amount)
        if name not in self.read:
            self.table.do("bet", seat=seat, spot=spot, amount=amount / 100)

    def lift_and_replace(self):
        """A winner's stack, before any of its payment or after all of it."""
        chips, ordered = self.chips, dict(self.to_do)
        winners = [
            spot
            for spot, amount in sorted(chips.lying.items())
            if amount and (ordered.get(spot, 0) > 0) != (chips.moved[spot] > 0)
            if min(ordered.get(spot, 0), chips.moved[spot]) == 0
        ]
        if winners:
            amount = chips.lying[spot := self.rng.choice(winners)]
            chips.put(spot, -amount)
            self.table.wait(self.rng.choice([400, 1500]))
            chips.put(spot, amount)
            self.counts["lifted"] += 1

    # The dealer

    def dawdle(self):
        if self.has_ended and self.rng.random() < 0.4:
            self.lift_and_replace()
        else:
            self.table.wait(self.rng.choice([200, 1000, 3500, 6000]))

    def work(self):
        """Play goes on only once the orders that no reader sees have been carried out. The others can wait."""
        unseen = [spot for spot, _amount in self.to_do if self.chips.is_unseen(spot)]
        if unseen or (self.to_do and self.rng.random() < (0.8 if self.has_ended else 0.3)):
            self.obey(*self.rng.choice(self.to_do))
        elif self.state["hold"]:
            self.answer(self.state["hold"])
        elif self.state["phase"] == "asking":
            self.table.do("resume")
        elif self.state["phase"] == "paying":
            self.key("next")
        elif not self.has_ended:
            self.play_on()

    def obey(self, spot, amount):
        self.counts["orders"] += 1
        if any(self.chips.is_unseen(each) for each, _amount in self.to_do if seat_of(each) == seat_of(spot)):
            self.chips.carry_out(self.state, seat_of(spot))
        else:
            self.chips.move(spot, amount // 2 if abs(amount) > 500 and self.rng.random() < 0.3 else amount)

    def draw(self):
        self.chips.go_on()
        self.table.wait(400)
        self.table.deal(self.cards.pop())

    def key(self, do, **fields):
        self.chips.go_on()
        self.table.do(do, **fields)

    def play_on(self):
        state, rng = self.state, self.rng
        code, seat = state["prompt"]["code"], state["prompt"]["seat"]
        if code == "wait":
            self.table.wait(1500)
        elif code == "dealt":
            self.key("next")
        elif state["phase"] == "insurance":
            for each in state["seats"]:
                name = f"{each['seat']}.insurance"
                if "insurance" in each["can_bet"] and name not in self.bets and rng.random() < 0.5:
                    self.bet(each["seat"], "insurance", _stake(each) // 2)
            self.key("next")
        elif self.game == "stud" and code not in ("deal", "draw"):
            self.play_stud()
        elif "stand" in state["actions"]:
            choices = ["stand", "hit", *(do for do in ("double", "split", "split") if do in state["actions"])]
            self.play_hand(seat, rng.choice(choices))
        elif "reveal" in state["actions"]:
            self.key("reveal")
        else:
            self.draw()

    def play_hand(self, seat, choice):
        if choice in ("double", "split") and choice not in self.beside:
            self.chips.put(f"{seat}.main", _stake(self.state["seats"][seat - 1]))
        self.draw() if choice == "hit" else self.key(choice)

    def play_stud(self):
        rng, seats = self.rng, self.state["seats"]
        if buyer := next((each for each in seats if "discard" in each["actions"]), None):
            self.key("discard", seat=buyer["seat"], card=buyer["hands"][0]["cards"][0]["card"])
            return
        undecided = [
            each
            for each in seats
            if each["hands"] and each["seat"] not in self.folded and f"{each['seat']}.raise" not in self.bets
        ]
        if not undecided:
            self.key("reveal")
        elif rng.random() < 0.35:
            self.fold(undecided[0]["seat"])
        else:
            self.bet(seat := undecided[0]["seat"], "raise", 2 * _stake(undecided[0]))
            if rng.random() < 0.3:
                self.key("buy", seat=seat)

    def fold(self, seat):
        """The dealer collects at once, and keys the fold where nothing sees that."""
        self.folded.add(seat)
        if not self.sensors and f"{seat}.ante" not in self.read:
            self.key("fold", seat=seat)
        for spot in [spot for spot in self.bets if seat_of(spot) == seat]:
            self.chips.move(spot, -self.bets[spot])

    def answer(self, hold):
        table, state = self.table, self.state
        if hold["code"] == "card_asked":
            table.do("key_card", n=hold["n"], card=self.cards.pop())
        elif "resume" in state["actions"]:
            table.do("resume")
        elif self.undo and self.rng.random() < 0.7:
            self.supervise("revise" if self.has_ended else "correct", **self.undo)
            self.undo = None
        elif "play_on" in state["rulings"]:
            table.do("ruling", remedy="play_on")
        elif "burn" in state["rulings"]:
            table.do("ruling", remedy="burn")
        else:
            assert self.supervise("void"), f"nothing answers the hold {hold['code']}"

    # The supervisor

    def interrupt(self):
        roll = self.rng.random()
        if roll < 0.25:
            self.table.restart()
            self.counts["restart"] += 1
        elif roll < 0.3:
            self.table.lose_readers_for(1000)
        elif roll < 0.45 and not self.has_ended:
            self.supervise("void")
        elif not self.voided:
            self.replace_a_card()

    def replace_a_card(self):
        state = self.state
        hands = [state["bank"], *state["other_hands"].values(), *(h for each in state["seats"] for h in each["hands"])]
        if shown := [card for hand in hands for card in hand["cards"] if card["card"]]:
            card, do = self.rng.choice(shown), "revise" if self.has_ended else "correct"
            if self.supervise(do, change="replace", n=card["n"], card=self.cards.pop()):
                self.undo = {"change": "replace", "n": card["n"], "card": card["card"]}

    def supervise(self, do, **fields):
        if accepted := self.table.send(do, moved=self.chips.seats_moved(self.state), **fields).ok:
            self.chips.go_on()
            self.counts[do] += 1
        return accepted


def _stake(seat):
    return next(stack["amount"] for stack in seat["stacks"] if stack["bet"] in ("main", "ante"))


def obey_orders(path, game, readers, seed, rounds=3):
    """Gives the counts of what was done. A failure tells its story."""
    dealer = Obeying(path, game, readers, seed)
    try:
        for _ in range(rounds):
            dealer.play_round()
    except AssertionError as error:
        error.add_note("\n".join([f"{game}, readers at {readers}, seed {seed}:", *dealer.table.diary]))
        raise
    finally:
        dealer.table.close()
    return dealer.counts
