"""A supervisor's `correct`: change the log of the open round, which then works the round out again."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Final

from croupier.cards import Card
from croupier.games.game import AnyGame
from croupier.games.terms import NOT_NOW, Move, Refusal, Spot, Stake, not_allowed
from croupier.messages import events
from croupier.messages.commands import Edit
from croupier.table.alarms import Alarms, Hold
from croupier.table.commands.plan import NO_ROUND, NOT_THIS_GAME, RESULT_STANDS, Plan, check_spot
from croupier.table.felt.aside import Aside
from croupier.table.felt.dealing import Dealing
from croupier.table.felt.drawing import Drawing
from croupier.table.felt.evidence import Evidence, seat_of
from croupier.table.money.accounts import Accounts
from croupier.table.money.bets import Bets
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.round.disclosure import public_value
from croupier.table.round.record import LoggedCard, RoundLog, Step
from croupier.table.round.rounds import Rounds
from croupier.table.shoe.count import ShoeCount
from croupier.words import _

MAX_STEPS: Final = 400  # The longest legal round has fewer than 300 cards and moves.

_ON_THE_RECORD: Final = {"change", "reason", "n", "seat", "spot", "hand", "amount", "decision", "before"}

# Changes the log, and gives the card whose value it set, if any, with the value that it had.
Change = Callable[[], tuple[LoggedCard, Card | None] | None]

_NO_SUCH_CARD: Final = not_allowed(_("This round has no card of that number. Read the number from the display."))
_NO_SUCH_BET: Final = not_allowed(_("That bet is not in play. Insert it instead."))
_BET_IS_THERE: Final = not_allowed(_("That bet is in play already. Replace it to change its amount."))
_NEEDS_MAIN_BET: Final = not_allowed(_("That seat is not in play. Insert its main bet first."))
_NOT_OPEN_YET: Final = not_allowed(_("That spot has not opened yet. The dealer keys the bet when it does."))
_LAST_BET: Final = not_allowed(_("That is the round’s only seat. Insert the right bet first, or void the round."))
_NO_SUCH_DECISION: Final = not_allowed(
    _("No such decision is recorded there. Read the round’s decisions from the display.")
)
_NOTHING_TO_REVISE: Final = not_allowed(
    _("Only a settled round is revised, until the next one’s first card. Use a correction or an adjustment.")
)
_ONLY_FIRST_BETS: Final = not_allowed(
    _("The table’s limits are for the bets made before the deal. Give this one as the rules have it.")
)
_NOT_SHOWN_YET: Final = not_allowed(_("No decision comes before the deal is shown. Put the deal right first."))
_NOTHING_TO_MATCH: Final = not_allowed(
    _("That bettor had nothing to follow there. Check the hand, and insert the bet or the seat’s decision first.")
)
_WHOSE: Final = not_allowed(_("Name the seat whose decision it was."))
_TOO_LONG: Final = not_allowed(_("This round has grown longer than any real one. Void it."))


@dataclass
class Corrections:
    rounds: Rounds
    aside: Aside
    drawing: Drawing
    dealing: Dealing
    evidence: Evidence
    bets: Bets
    accounts: Accounts
    shoe: ShoeCount | None  # None where the cards that are changed are no longer in its count
    alarms: Alarms
    out: Outgoing

    def correct(self, command: Edit, sender: Sender) -> Plan:
        current = self.rounds.current
        if current and current.settled:
            return RESULT_STANDS
        edit = self._edit(current.log, command) if current else self._first_bet(command)
        return edit if isinstance(edit, Refusal) else lambda: self._make(edit, command, sender)

    def revise(self, command: Edit, sender: Sender) -> Plan:
        rounds = self.rounds
        if (settled := rounds.revisable(has_cards_aside=bool(self.aside.cards))) is None:
            return _NOTHING_TO_REVISE
        # What is keyed now is for the next round, and the cards may have been shuffled since.
        counted = settled is not rounds.last or (self.shoe and settled.shoe_drawn == self.shoe.drawn)
        apart = replace(self, bets=Bets(self.alarms, self.out), shoe=self.shoe if counted else None)
        edit = apart._edit(settled.log, command)
        if isinstance(edit, Refusal):
            return edit

        def revise() -> None:
            rounds.begin_revision(settled, sender, command.reason)
            apart._make(edit, command, sender)

        return revise

    def _make(self, edit: Change, command: Edit, sender: Sender) -> None:
        self.accounts.seats_have_moved(command.moved)
        before = self.rounds.log
        was, cards_were = (_by_seat(before), list(before.cards)) if before else ({}, [])
        changed, corrected = edit(), self.rounds.current
        assert corrected is not None
        log = corrected.log
        self.rounds.begin(corrected)
        if corrected.settled:
            log.restore(log.steps, log.last_n)
        log.fence()
        corrected.asking = False
        # With no decisions, the only doubt is of the cards' count and order, which no bet or value bears on.
        if log.game.spec.decisions or list(log.cards) != cards_were:
            self._take_as_checked(log, was, command.seat, is_settled=corrected.settled)
        value = public_value(changed[0], log) if changed else None
        fields = command.model_dump(include=_ON_THE_RECORD)
        self.out.emit(events.RoundCorrected(**fields, card=value, **self.out.signed(sender)), secret=command.card)
        if command.outside_limits and command.seat and command.spot and command.amount and command.change != "strike":
            self.bets.report_limits(Spot(command.seat, command.spot), command.amount, log.game, log.bets)
        now_in_play = (alarm for alarm in self.alarms.open if (alarm.seat, alarm.spot) in log.bets)
        self.alarms.clear(
            (a for a in now_in_play if a.code == "late_bet" and a.round == corrected.number),
            sender.by,
        )
        if changed and self.shoe:
            self.drawing.recount(*changed)
        self.alarms.clear((hold for hold in self.alarms.holds if self._is_answered(hold)), sender.by)

    def _take_as_checked(
        self, log: RoundLog, was: dict[int | None, list[Step]], named_seat: int | None, *, is_settled: bool
    ) -> None:
        """`was` is each seat's steps before the correction."""
        now = _by_seat(log)
        if was.keys() != now.keys() or not log.in_the_open or log.round.dealing or is_settled:
            self.evidence.make_certain(log.steps)
        elif was != now:  # A new value or amount alone says nothing of who took which card.
            named = [seat for seat in now if seat and (was[seat] != now[seat] or seat == named_seat)]
            self.evidence.follow_a_correction(log.as_played(), log.deal_size, named, log.game.spec.decision)
        # The supervisor has been over the cards, so their timing is no longer in doubt.
        for card in (*log.cards, *self.aside.cards):
            card.pause_ms = None

    def _is_answered(self, hold: Hold) -> bool:
        if hold.card is None:
            return hold.code != "interrupted"
        if hold.code == "surplus_card":
            return not self.drawing.is_surplus(hold.card)
        return not (hold.card.unread and hold.card in self.aside.cards)

    def _edit(self, log: RoundLog, command: Edit) -> Change | Refusal:
        if command.change == "insert" and len(log.steps) >= MAX_STEPS:
            return _TOO_LONG
        if (stack := log.game.spec.stack.get(command.spot or "")) and stack.matches:
            return self._follow(log, command)
        if command.seat is not None and command.spot is not None:
            return self._bet(log, Spot(command.seat, command.spot), command)
        card = next((card for card in (*log.cards, *self.aside.cards) if card.n == command.n), None)
        if command.n is not None and card is None:
            return _NO_SUCH_CARD
        if command.decision:
            return _NOT_SHOWN_YET if not log.was_shown else self._decision(log, command.decision, card, command)
        if command.change == "move" and card:
            return self._move_card(log, card, command)
        if command.change == "insert" or card is None:
            return lambda: self._insert_card(log, card, command)
        return lambda: self._change_card(log, card, command)

    # Bets

    def _stake(self, spot: Spot, command: Edit, game: AnyGame) -> Stake:
        if command.amount is not None:
            _least, most = game.limits_of(spot)
            return Stake(min(command.amount, most) if command.outside_limits else command.amount, "corrected")
        return self.bets.keyed.stakes.get(spot, Stake()) if command.change == "insert" else Stake()

    def _first_bet(self, command: Edit) -> Change | Refusal:
        """Cards came with no bet on the table, because no sensor saw the only one."""
        unbet = self.aside.cards and self.rounds.stage == "betting"
        if not unbet or command.change != "insert" or not command.seat or not command.spot:
            return NO_ROUND
        spot, game = Spot(command.seat, command.spot), self.rounds.game
        if refusal := check_spot(spot, self.rounds):
            return refusal
        if not (bets := game.admit({spot: self._stake(spot, command, game)})):
            return _NEEDS_MAIN_BET
        return _check_opening(spot, command, game) or (lambda: self.dealing.open_round(bets))

    def _bet(self, log: RoundLog, spot: Spot, command: Edit) -> Change | Refusal:
        game = log.game
        if refusal := check_spot(spot, self.rounds):
            return refusal
        if (spot in log.bets) == (command.change == "insert"):
            return _BET_IS_THERE if spot in log.bets else _NO_SUCH_BET
        stake = None if command.change == "strike" else self._stake(spot, command, game)
        others = {other: each for other, each in log.bets.items() if other != spot}
        bets = game.admit(others if stake is None else others | {spot: stake})
        if (not bets and game.spec.needs_a_bet) or (stake and spot not in bets):
            return _NEEDS_MAIN_BET if bets else _LAST_BET
        opening = spot.name in game.spec.opening_spots
        if not opening and (log.withheld or (log.stuck is None and log.round.dealing)):
            return _NOT_OPEN_YET
        if stake and stake.amount is not None and opening:
            refusal = _check_opening(spot, command, game)
        elif stake and stake.amount is not None:
            refusal = _ONLY_FIRST_BETS if command.outside_limits else log.round.check_amount(spot, stake.amount)

        def edit() -> None:
            log.rewrite_bets(bets)
            if not opening:
                self.bets.later.overrule(spot, stake, log)
            # A later bet that was keyed against a wrong first bet falls back on the amount that the rules give it.
            for other, (given, _source) in bets.items():
                if other.name not in game.spec.opening_spots and given and log.round.check_amount(other, given):
                    self.bets.set_amount(other, Stake(), log)

        return refusal or edit

    def _follow(self, log: RoundLog, command: Edit) -> Change | Refusal:
        """Changes whether another bettor matched one of the seat's further stakes, or for how much."""
        if not log.was_shown or log.withheld:
            return _NOT_SHOWN_YET
        named = (command.seat, command.hand or 1, command.spot)
        chance = next((each for each in log.round.matches() if (each.match.seat, each.hand, each.bet) == named), None)
        if chance is None:
            return _NOTHING_TO_MATCH
        if chance.is_made == (command.change == "insert"):
            return _BET_IS_THERE if chance.is_made else _NO_SUCH_BET
        if command.outside_limits:
            return _ONLY_FIRST_BETS

        def edit() -> None:
            log.correct_follow(chance.match, None if command.change == "strike" else Stake(command.amount, "corrected"))

        return (None if command.amount is None else log.round.check_match(chance, command.amount)) or edit

    # Cards

    def _insert_card(self, log: RoundLog, before: LoggedCard | None, command: Edit) -> tuple[LoggedCard, None]:
        card = LoggedCard(command.card)
        log.number(card)
        self._put(log, card, before, command.seat)
        return card, None

    def _move_card(self, log: RoundLog, card: LoggedCard, command: Edit) -> Change | Refusal:
        """Moves a card that was dealt out of order and stays where it lies, as after a seat was passed over."""
        before = next((other for other in (*log.cards, *self.aside.cards) if other.n == command.before), None)
        if card is before or (command.before and before is None):
            return _NO_SUCH_CARD
        return NOT_NOW if card.unread else lambda: self._put(log, card, before, command.seat)

    def _put(self, log: RoundLog, card: LoggedCard, before: LoggedCard | None, seat: int | None) -> None:
        """The card leaves any place that it has."""
        steps, position = list(log.steps), _position(log, before)
        self.aside.remove([card])
        if card in steps:
            position -= steps.index(card) < position
            steps.remove(card)
        if before in self.aside.cards[1:]:
            self.aside.put(card, self.aside.cards.index(before))
        else:
            at = position
            # With a seat, it goes before the keys that ended that seat's turn since the last card.
            while seat and at and isinstance(step := steps[at - 1], Move):
                at -= 1
                position = at if step.seat == seat else position
            steps.insert(position, card)
        log.rewrite(steps)

    def _change_card(self, log: RoundLog, card: LoggedCard, command: Edit) -> tuple[LoggedCard, Card | None] | None:
        was = card.value
        if command.change == "replace":
            log.revalue(card, command.card)
            return card, was
        if self.shoe:
            self.drawing.strike(card)
        self.aside.remove([card])
        log.rewrite([step for step in log.steps if step is not card])
        return None

    # Decisions

    def _decision(self, log: RoundLog, name: str, before: LoggedCard | None, command: Edit) -> Change | Refusal:
        if name not in log.game.spec.decision:
            return NOT_THIS_GAME
        stake = Stake() if command.amount is None else Stake(command.amount, "corrected")
        move = Move(name, command.seat, stake=stake, card=command.card, addressed=True)
        if command.change == "insert":
            unnamed = name in log.game.spec.declines and command.seat is None
            return _WHOSE if unnamed else lambda: self._insert_decision(log, before, move)
        if (index := _find_decision(log, before, command)) is None:
            return _NO_SUCH_DECISION

        def edit() -> None:
            steps = list(log.steps)
            old = steps.pop(index)
            self.bets.later.undecline(old, log)
            if command.change == "replace" and isinstance(old, Move):
                steps.insert(index, new := move._replace(seat=move.seat or old.seat))
                self.bets.later.decline(new, log)
            log.rewrite(steps)

        return edit

    def _insert_decision(self, log: RoundLog, before: LoggedCard | None, move: Move) -> None:
        steps, position = list(log.steps), _position(log, before)
        # The cards set aside ahead of it were played before the decision.
        while before in self.aside.cards[1:] and not self.aside.cards[0].unread:
            steps.append(self.aside.take_first())
            position += 1
        self.bets.later.decline(move, log)
        log.rewrite([*steps[:position], move, *steps[position:]])


def _by_seat(log: RoundLog) -> dict[int | None, list[Step]]:
    played = log.as_played()
    return {seat: [step for step in played if seat_of(step) == seat] for seat in (None, *log.round.seats)}


def _check_opening(spot: Spot, command: Edit, game: AnyGame) -> Refusal | None:
    if command.amount is None or (command.outside_limits and command.amount > 0):
        return None
    return game.check_opening(spot, command.amount)


def _position(log: RoundLog, before: LoggedCard | None) -> int:
    """The index of that card. With no card named, it is where the round stopped fitting, or else its end."""
    if before is None and log.stuck is not None:
        return log.stuck
    return log.steps.index(before) if before in log.cards else len(log.steps)


def _find_decision(log: RoundLog, before: LoggedCard | None, command: Edit) -> int | None:
    """The latest that matches: in the whole round, or with `n` among those straight before that card."""
    for index in reversed(range(_position(log, before) if before else len(log.steps))):
        step = log.steps[index]
        if not isinstance(step, Move):
            if before:
                return None
        elif command.seat in (None, step.seat) and (
            step.do == command.decision or (command.change == "replace" and step.seat is not None)
        ):
            return index
    return None
