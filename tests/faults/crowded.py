"""Random houses with more bets: behind a seat, for the dealer, and of the house's own, written plainly."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from unittest import mock

from tests.faults import plain_blackjack as plain
from tests.faults.felt import Script, Step
from tests.faults.house import House
from tests.faults.posted import BaccaratHouse
from tests.faults.shift import Shift

PAYS = {"twenty": {"any": 4, "suited": "19:2", "royal": "jackpot"}, "lucky": {"seven": 7}}
JACKPOT = 1_234_500
OPENING_TRAY = 100_000_000


@dataclass
class CrowdedScript(Script):
    late_wins: list = field(default_factory=list)  # Each has the fields of a `win`, and its net.

    def give_up_half(self, seat, bet, stake):
        chip = self.limits["smallest_chip"]
        back = (math.ceil if self.limits["rounding"] == "up" else math.floor)(Fraction(stake, 2 * chip)) * chip
        self.lines.append((seat, 1, bet, "lose", stake, min(back, stake) - stake))


class WithKeyedBets:
    """Gives any house bets of its own. Their wins are keyed at any time from the deal to the next round."""

    def offer_keyed_bets(self, least):
        self.rules["keyed_bets"] = {
            name: PAYS[name] for name in self.rng.sample(sorted(PAYS), self.rng.randint(least, 2))
        }

    def add_keyed_bets(self, played):
        rng, script = self.rng, CrowdedScript(played.limits, played.bets, played.steps, played.lines)
        for seat in sorted({int(spot[0]) for spot in script.bets}):
            for name in (name for name in self.rules["keyed_bets"] if rng.random() < 0.6):
                script.bets[f"{seat}.{name}"] = stake = rng.choice([1, 100, 333])
                self._decide(script, seat, name, stake)
        return script

    def _decide(self, script, seat, name, stake):
        rng, row = self.rng, self.rng.choice([None, *PAYS[name]])
        if row is None:
            script.settle(seat, 1, name, stake, -1)
            return
        fields = {"seat": seat, "spot": name, "row": row}
        if PAYS[name][row] == "jackpot":
            fields |= {"role": "supervisor", "amount": JACKPOT}
            script.lines.append((seat, 1, name, "win", stake, JACKPOT))
        else:
            script.settle(seat, 1, name, stake, Fraction(str(PAYS[name][row]).replace(":", "/")))
        dealt = sum(step.in_deal for step in script.steps)
        if dealt and rng.random() < 0.6:
            script.steps.insert(rng.randrange(dealt, len(script.steps)), Step("win", fields=fields))
        else:
            script.late_wins.append((fields, script.lines.pop()[-1]))
            script.settle(seat, 1, name, stake, -1)

    @property
    def config(self):
        spots = [f"{seat}.{spot}" for spot in (*self.spots, *self.rules["keyed_bets"]) for seat in range(1, 8)]
        return super().config | {"sensors": self.sensors and {"wiring": spots}}


class KeyedStudHouse(WithKeyedBets, House):
    spots = ("ante", "bonus", "raise")

    def __init__(self, rng):
        super().__init__("stud", rng)
        self.offer_keyed_bets(least=1)

    def script(self):
        return self.add_keyed_bets(super().script())


class KeyedBaccaratHouse(WithKeyedBets, BaccaratHouse):
    spots = ("player", "banker", "tie", "player_pair", "banker_pair")

    def __init__(self, rng):
        super().__init__(rng)
        self.offer_keyed_bets(least=1)

    def script(self):
        return self.add_keyed_bets(super().script())


class CrowdedHouse(WithKeyedBets, House):
    """Blackjack under any mix of the settings."""

    def __init__(self, rng):
        surrender = rng.choice(["none", "late", "early", "not_against_ace", "not_against_ace"])
        options = {"behind": rng.choice([0, 1, 2, 2]), "dealer_bets": rng.random() < 0.7, "surrender": surrender}
        super().__init__("blackjack", rng, **options, even_money=rng.random() < 0.4)
        self.others = ["behind", "behind_2"][: options["behind"]] + ["tip"] * options["dealer_bets"]
        self.spots, self.players = ("main", "insurance", *self.others), plain.Reckless(rng)
        self.offer_keyed_bets(least=0)

    def script(self):
        rng, rules = self.rng, self.rules
        seats = sorted(rng.sample(range(1, 8), rng.randint(1, 2 if rules["decks"] == 2 else 4)))
        bets = {}
        for seat in seats:
            for spot in ["main", *(spot for spot in self.others if rng.random() < 0.7)]:
                bets[f"{seat}.{spot}"] = rng.choice([100, 250] if spot == "tip" else [500, 750, 1333, 50_000])
        if rng.random() < 0.7:
            self._bring_to_top(self._aces_and_pairs())
        script, dealer = CrowdedScript(self.limits, bets), []
        hands = {seat: [{"cards": [], "split": False, "double": 0}] for seat in seats}
        for first in (True, False):
            for seat in seats:
                hands[seat][0]["cards"].append(script.card(self.draw(), in_deal=True, to=seat).card)
            if first or rules["hole_card"]:
                dealer.append(script.card(self.draw(), in_deal=True, up=first, turned=not first, to="dealer").card)
        out, insured = self._play(script, hands, dealer)
        riding = {seat: self._follow_decisions(script, seat) for seat in seats}
        script.key("reveal")
        waiting = insured or (rules["surrender"] == "late" and "surrender" in out.values())
        in_play = [hand for seat in seats if seat not in out for hand in hands[seat]]
        plain.play_dealer(script, rules, dealer, in_play, waiting, self.draw)
        for seat in seats:
            for number, (hand, stacks) in enumerate(zip(hands[seat], riding[seat], strict=True), 1):
                for bet, stake in stacks:
                    self._settle(script, (seat, number, bet, stake), hand, dealer, out.get(seat))
        for (seat, bet), stake in insured.items():
            script.settle(seat, 1, bet, stake, 2 if plain.dealer_has_blackjack(dealer) else -1)
        return self.add_keyed_bets(script)

    def _play(self, script, hands, dealer):
        """Gives how each seat that left the round did so, and the stake of each insurance."""
        rng, rules, out, insured, up = self.rng, self.rules, {}, {}, plain.value(dealer[0])
        peeks = up in {"none": (), "ace": (11,), "ace_and_ten": (10, 11)}[rules["peek"]]
        may_surrender = rules["surrender"] != "none" and (rules["surrender"], up) != ("not_against_ace", 11)
        before_the_peek = peeks and may_surrender and rules["surrender"] != "late"
        for seat, (hand,) in hands.items():
            natural = plain.is_blackjack(hand)
            if natural and up == 11 and rules["even_money"] and rng.random() < 0.5:
                out[seat] = script.key("even_money", seat=seat).do
                continue
            if up == 11:
                insured |= self._insure(script, seat)
            if before_the_peek and not natural and rng.random() < 0.3:
                out[seat] = script.key("surrender", seat=seat).do
        if up == 11 or before_the_peek:
            script.key("next")
        if peeks and plain.count(dealer)[0] == 21:
            next(step for step in script.steps if not step.up).known = True
            return out, insured
        for seat, own in hands.items():
            total, soft = plain.count(own[0]["cards"])
            in_turn = total < (21 if not rules["assume_stand"] else 19 if soft else 17)
            if seat not in out and in_turn and may_surrender and rng.random() < 0.2:
                out[seat] = script.key("surrender", seat=seat).do
            for hand in own if seat not in out else ():
                plain.play_hand(script, rules, seat, hand, own, self.draw, self.players, up)
        return out, insured

    def _insure(self, script, seat):
        insured = {}
        for spot in ("main", *self.others):
            if f"{seat}.{spot}" in script.bets and self.rng.random() < 0.4:
                half = script.bets[f"{seat}.{spot}"] // 2
                keyed = self.players.insurance(half)
                insured[seat, "insurance" if spot == "main" else f"{spot}_insurance"] = keyed or half
                do, keyed_on = ("chips", "insurance") if spot == "main" else ("follow", spot)
                script.key(do, seat=seat, spot=keyed_on, amount=keyed)
        return insured

    def _follow_decisions(self, script, seat):
        """Lets each bettor choose at each of the seat's doubles and splits. Gives the stacks on each of its hands."""
        bets = {spot[2:]: stake for spot, stake in script.bets.items() if int(spot[0]) == seat}
        stacks, bettors = [list(bets.items())], [list(bets)]
        for step in [step for step in script.steps if step.to == seat and step.do in ("double", "split")]:
            following = [spot for spot in bettors[step.hand] if spot == "main" or self.rng.random() < 0.6]
            added = []
            for spot in following:
                keyed = step.fields.get("amount")
                if spot != "main":
                    for_less = step.do == "double" and self.rng.random() < 0.3
                    keyed = self.rng.randint(min(plain.MIN_BET, bets[spot]), bets[spot]) if for_less else None
                    follow = Step("follow", fields={"seat": seat, "spot": spot, "amount": keyed}, to=seat)
                    follow.hand = step.hand + (step.do == "split")
                    script.steps.insert(script.steps.index(step) + 1, follow)
                added.append((step.do if spot == "main" else f"{spot}_{step.do}", keyed or bets[spot]))
            if step.do == "double":
                stacks[step.hand] += added
            else:
                stacks.insert(step.hand + 1, added)
                bettors.insert(step.hand + 1, following)
        return stacks

    def _settle(self, script, stack, hand, dealer, left_by):
        seat, _number, bet, stake = stack
        mine, theirs, rules = plain.count(hand["cards"])[0], plain.count(dealer)[0], self.rules
        blackjack = plain.dealer_has_blackjack(dealer)
        if left_by == "surrender" and not (blackjack and rules["surrender"] == "late"):
            script.give_up_half(seat, bet, stake)
        elif left_by:
            script.settle(*stack, 1 if left_by == "even_money" else -1)
        elif blackjack:
            is_returned = bet.endswith(("double", "split")) and rules["dealer_blackjack_takes"] == "original"
            script.settle(*stack, 0 if is_returned or plain.is_blackjack(hand) else -1)
        elif plain.is_blackjack(hand):
            script.settle(*stack, Fraction(rules["blackjack_pays"].replace(":", "/")))
        else:
            script.settle(*stack, -1 if mine > 21 else 1 if theirs > 21 else (mine > theirs) - (mine < theirs))


HOUSES = {"crowded blackjack": CrowdedHouse, "keyed stud": KeyedStudHouse, "keyed baccarat": KeyedBaccaratHouse}


class CrowdedShift(Shift):
    """Its dealer also keys a follow or a win early, late or twice. It keeps the tray as the felt would leave it."""

    def __init__(self, path, game, seed, rate, **options):
        with mock.patch("tests.faults.shift.house_of", lambda name, rng: HOUSES[name](rng)):
            super().__init__(path, game, seed, rate, **options)
        self.tray, deal = OPENING_TRAY, self.house.script
        self.table.do("open_table", amount=self.tray / 100)

        def deal_and_keep():
            self.script = deal()
            return self.script

        self.house.script = deal_and_keep

    def play_round(self):
        owed = super().play_round()
        self.tray -= sum(net for *_stack, net in owed if net != JACKPOT)
        for fields, net in self.script.late_wins if owed else ():
            self.key_a_late_win(fields, net)
        return owed

    def check_money(self, owed):
        if self.table.phase == "playing":  # At baccarat, a round may wait a moment in case another card comes.
            self.table.wait(self.table.engine.table.deadline_ms - self.table.now_ms)
        if self.table.phase == "asking":  # A question about the cards may be followed by one about who followed.
            assert "did any other bet follow" in self.table.view.prompt.text.en
            self.table.do("resume")
        super().check_money(owed)

    def key_a_late_win(self, fields, net):
        table, stake = self.table, self.script.bets[f"{fields['seat']}.{fields['spot']}"]
        if self.fault("restart before a late win", 0.1):
            self.crash()
        fields = fields | {"amount": fields.get("amount") and fields["amount"] / 100}
        self.key("win", **fields)
        adjusted = table.of_type("round_adjusted")[-1]
        assert (adjusted["seat"], adjusted["amount"]) == (fields["seat"], net + stake)
        self.tray -= stake + net * (net != JACKPOT)
        self.counts["late win"] += 1

    def check_the_tray(self):
        self.table.do("close_table", amount=self.tray / 100)
        assert self.table.of_type("table_closed")[0]["variance"] == 0

    def key(self, do, **fields):
        super().key(do, **fields)
        self.counts[do] += do in ("follow", "win")
        if do in ("follow", "win") and self.fault(f"doubled {do}", 0.1):
            self.table.refuses(do, **fields)

    def miss_key(self, step, fields):
        table, then = self.table, self.steps[0] if self.steps else None
        if step.do in ("double", "split") and then.do == "follow" and self.fault("early follow", 0.1):
            table.refuses("follow", seat=then.to, spot=then.fields["spot"])
        if step.do == "follow" and then.do == "card" and self.fault("late follow", 0.1):
            what = next(
                each.do
                for each in self.script.steps[self.script.steps.index(step) :: -1]
                if each.do in ("double", "split")
            )
            self.read(self.steps.pop(0).card)
            self.answer_holds()
            table.refuses("follow", **fields)
            table.do("correct", change="insert", **fields | {"spot": f"{fields['spot']}_{what}", "hand": step.hand + 1})
            return True
        return step.do not in ("follow", "win", "surrender") and super().miss_key(step, fields)


def run_crowded_shift(path, game, seed, rounds, rate):
    """Gives the counts of rounds, keys and faults."""
    shift = CrowdedShift(path, game, seed, rate)
    try:
        for _ in range(rounds):
            shift.play_round()
        shift.check_the_tray()
        shift.table.check_delivery()
    except Exception as error:
        error.add_note(f"{game}, seed {seed}, round {shift.counts['rounds'] + 1}: {shift.house.rules}")
        raise
    finally:
        shift.table.close()
    return +shift.counts
