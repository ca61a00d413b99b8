"""A dealer who has turned to the screen compares it with the felt, and answers truthfully.

A supervisor is at hand for a suggestion that needs one, and for the one correction that the manual gives for a mistake.
"""

from collections import Counter

from croupier.table import inputs
from tests.faults.felt import WIRED_KEYS, lay_out

MOST_ACTIONS = 25
BESIDE_THE_BET = ("double", "split", "purchase")


class Answering:
    def __init__(self, played):
        self.played, self.table, self.cloth = played, played.table, played.cloth
        self.remedies = list(self.cloth.remedies)

    def put_right(self):
        """Gives whether the screen has come to agree with the felt."""
        table, suggested = self.table, False
        for _ in range(MOST_ACTIONS):
            view = self.played.look()
            if not table.needs_an_answer and self.catch_up(view):
                pass
            elif (
                not table.needs_an_answer and self.agrees(view) and (table.settled or not self.played.expects_a_result)
            ):
                return True
            elif table.settled:  # Only a revision or a ruling is left, and neither bears on what is counted.
                return False
            elif not self.answer(view):
                if suggested or table.send("suggest"):
                    return False
                suggested = True
            self.played.wait(1500)
        return False

    def answer(self, view):
        """Gives whether anything was done."""
        table, code = self.table, view.hold and view.hold.code
        if code == "card_asked":
            card = table.numbered.get(view.hold.n)
            can_see = card and card.to and (card.up or (card.turned and self.played.turned))
            return can_see and not table.send("key_card", n=view.hold.n, card=card.card)
        if code == "deal_doubtful" and (self.cloth.resumes_by_reflex or self.counts_agree(view)):
            return not table.send("resume")
        if felt := next((each for each in view.suggestions if self.is_the_felt(each.layout, each.stacks)), None):
            if view.phase == "asking" and not felt.keys:
                return not table.send("resume")
            if felt.keys:
                return not table.send("mend", felt.role, suggestion=felt.suggestion)
        if code in ("out_of_step", "unexpected_card"):
            for do, fields in [
                ("resume", {}),
                *[("reveal", {})] * self.played.turned,
                ("ruling", {"remedy": "use_next"}),
            ]:
                if (then := table.after(do, **fields)) and self.agrees(then):
                    return not table.send(do, **fields)
        return self.remedy()

    def remedy(self):
        played = self.played
        for each in [each for each in self.remedies if each[0] in played.happened]:
            self.remedies.remove(each)
            if self.cloth.passed_over in played.left:
                played.left.remove(self.cloth.passed_over)
                played.do(self.cloth.passed_over)
            do, fields = each[1](self.table.number_of)
            if fields.get("change") in ("move", "strike") and not any(map(fields.get, ("n", "spot", "decision"))):
                continue  # The table has no number for the card.
            if not self.table.send(do, **fields):
                return True
        return False

    def catch_up(self, view):
        """Presses one key that the felt has had and the screen still waits for. Gives whether there was one."""
        for step in self.played.done:
            if step.do != "card" and self.waits_for(step, view):
                if step.do in ("buy", "discard"):
                    refusal = self.table.send(step.do, **step.fields)
                else:
                    refusal = self.table.feed(inputs.KeyPressed(WIRED_KEYS.get(step.do, "next")))
                if not refusal:
                    return True
        return False

    def waits_for(self, step, view):
        done = self.played.done
        is_last = not any(each.do == "card" for each in done[done.index(step) :])
        in_turn = view.phase == "playing" and (view.prompt.seat, view.prompt.hand or 1) == (step.to, step.hand + 1)
        match step.do:
            case "dealt":
                return view.prompt.code == "dealt" and self.counts_agree(view)
            case "next":
                return view.phase == "insurance" and is_last
            case "stand":
                return in_turn and "stand" in view.actions and self.agrees(view)
            case "double" | "split" | "buy":
                lacks = set(lay_out(done)[1]) - set(_stacks(view))
                return is_last and (in_turn or step.do == "buy") and any(each[0] == step.to for each in lacks)
            case "reveal":
                return "reveal" in view.actions and self.agrees(view)
            case "discard":
                return "discard" in view.seats[step.to - 1].actions
        return False

    def counts_agree(self, view):
        """Whether the same seats are in play, and each hand has as many cards of the deal as the screen draws."""
        aside = [self.table.numbered.get(card.n) for card in view.aside]
        on_the_felt = Counter(str(step.to) for step in self.played.done if step.in_deal and step not in aside)
        drawn = {owner: sum(map(len, hands)) for owner, hands in _layout(view).items()}
        betting = {seat.seat for seat in view.seats if any(stack.bet in ("main", "ante") for stack in seat.stacks)}
        return (
            drawn == on_the_felt
            and betting == {bet.to for bet in self.cloth.bets}
            and all(step and step.to for step in aside)
        )

    def agrees(self, view):
        later = [step for step in self.played.done if step.do == "chips"]
        bets = {(step.to, 1, step.fields["spot"]) for step in self.cloth.bets + later}
        on_spots = {stack for stack in _stacks(view) if stack[2] not in BESIDE_THE_BET}
        return not view.aside and on_spots == bets and self.is_the_felt(_layout(view), _stacks(view))

    def is_the_felt(self, layout, stacks):
        """Chips that have had no card yet may be missing from the picture."""
        stacks = [each if isinstance(each, tuple) else (each.seat, each.hand, each.bet) for each in stacks]
        picture, done = (layout, sorted(each for each in stacks if each[2] in BESIDE_THE_BET)), self.played.done
        last_card = max(at for at, step in enumerate(done) if step.do == "card")
        return picture in (self.picture(done), self.picture(done[: last_card + 1]))

    def picture(self, steps):
        hands, stacks = lay_out(steps)
        number = {id(step): n for n, step in self.table.numbered.items()}
        return {str(who): [[number.get(id(c)) for c in hand] for hand in own] for who, own in hands.items()}, stacks


def _layout(view):
    shared = view.other_hands | {"banker" if view.game == "baccarat" else "dealer": view.bank}
    owners = {str(seat.seat): seat.hands for seat in view.seats} | {name: [hand] for name, hand in shared.items()}
    layout = {owner: [[card.n for card in hand.cards] for hand in hands] for owner, hands in owners.items()}
    return {owner: hands for owner, hands in layout.items() if any(hands)}


def _stacks(view):
    return [(seat.seat, stack.hand, stack.bet) for seat in view.seats for stack in seat.stacks]
