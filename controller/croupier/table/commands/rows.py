"""A row for each command, and the one check behind both a command's refusal and the dealer's buttons."""

from collections.abc import Callable, Collection
from typing import Any, Final, NamedTuple

from croupier.games.terms import NOT_NOW, Move, Refusal, not_allowed
from croupier.messages import commands as c
from croupier.messages import day_commands as day
from croupier.messages import events
from croupier.messages.base_command import BaseCommand
from croupier.table.alarms import Alarms
from croupier.table.commands.betting import Betting
from croupier.table.commands.corrections import Corrections
from croupier.table.commands.decisions import Decisions
from croupier.table.commands.mending import Mending
from croupier.table.commands.missed_cards import MissedCards
from croupier.table.commands.plan import FOR_A_SUPERVISOR, STALE, Plan
from croupier.table.commands.remedies import Remedies
from croupier.table.commands.seating import Seating
from croupier.table.commands.shift import Shift
from croupier.table.commands.tray import Tray
from croupier.table.felt.dealing import Dealing
from croupier.table.felt.suggestions import Suggestions
from croupier.table.ledger import Ledger
from croupier.table.money.bets import Bets
from croupier.table.money.stacks import Stacks
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.round.rounds import Rounds
from croupier.table.shoe.count import ShoeCount
from croupier.table.sight import Sight
from croupier.table.view.prompts import Prompts
from croupier.words import _

SUPERVISOR: Final = frozenset({"supervisor"})
DEALER: Final = SUPERVISOR | {"dealer"}
PLATFORM: Final = DEALER | {"platform"}
# Staff are offered these by their rows, and the casino's own system may send them too.
_OF_PLAYERS: Final = (day.BuyIn, day.SeatPlayer, day.UnseatPlayer)

# What stops other commands.
HELD: Final = frozenset({"held"})
CHECKING: Final = frozenset({"checking"})

_FORBIDDEN: Final = Refusal("forbidden", _("This role may not send that command. Send it under the role that may."))
_NOT_A_TABLE_COMMAND: Final = not_allowed(_("Ask the journal for that."))
_HELD: Final = not_allowed(_("Play is held."))
_CHECKING: Final = not_allowed(_("Checking the cards"))
_CLOSED: Final = not_allowed(_("The table is closed. A supervisor opens it."))
_NEEDS_AN_OPEN_TABLE: Final = c.Bet | c.Correct | c.Revise | day.SeatPlayer

# Any other accepted command shows that the dealer has looked at the display, so earlier refused keys are forgotten.
_KEEP_REFUSED_KEYS: Final = (
    *(c.Bet, c.ClearBet, c.Stack, c.CutCard, c.SignOn, c.SignOff, c.Adjust, c.Acknowledge, c.Suggest),
    *(day.TrayCommand, day.BuyIn, day.SetLimits, day.SeatPlayer, day.UnseatPlayer),
)
_MOST_REFUSED: Final = 16


class Row(NamedTuple):
    model: type[BaseCommand]
    roles: Collection[str]
    plan: Callable[[Any, Sender], Plan]
    even_while: Collection[str] = ()
    tried_with: dict[str, object] | None = None  # the fields with which it is tried, to learn whether to offer it


class Commands:
    def __init__(
        self,
        rounds: Rounds,
        dealing: Dealing,
        bets: Bets,
        shoe: ShoeCount,
        ledger: Ledger,
        alarms: Alarms,
        prompts: Prompts,
        suggestions: Suggestions,
        sight: Sight,
        stacks: Stacks,
        out: Outgoing,
    ) -> None:
        self._rounds, self._dealing, self._shoe, self._prompts, self._out = rounds, dealing, shoe, prompts, out
        self._suggestions, self._sight, self._alarms, self._ledger = suggestions, sight, alarms, ledger
        betting, shift = Betting(rounds, bets, stacks, out), Shift(rounds, shoe, alarms, out)
        missed, remedies = MissedCards(rounds, dealing, sight, alarms, out), Remedies(rounds, dealing, alarms, out)
        corrections = Corrections(rounds, dealing, bets, shoe, alarms, out)
        decisions = self._decisions = Decisions(rounds, dealing, bets, sight, out)
        mending = Mending(rounds, dealing, suggestions, decisions, shoe, alarms, out)
        seating = self.seating = Seating(rounds, out)
        tray = self.tray = Tray(ledger, rounds, bets, seating, alarms, out)
        rows = [
            *(
                Row(model, PLATFORM if spec.platform else DEALER, decisions.decide)
                for model, spec in c.vocabulary().decisions.items()
            ),
            Row(c.Next, DEALER, decisions.next),
            Row(c.Back, DEALER, decisions.back, (), {}),
            Row(c.MoveCard, DEALER, decisions.move_card, (), {}),
            Row(c.Resume, DEALER, missed.resume, HELD | CHECKING, {}),
            Row(c.CutCard, DEALER, shift.cut_card, HELD, {}),
            Row(c.NewShoe, DEALER, shift.new_shoe, (), {}),
            Row(c.KeyCard, DEALER, missed.key_card, HELD | CHECKING),
            Row(c.Press, DEALER, lambda command, sender: self.plan(_key_of(command), sender), HELD | CHECKING),
            Row(c.Suggest, DEALER, mending.suggest, (), {}),
            Row(c.Mend, DEALER, mending.mend, HELD),
            Row(c.Bet, PLATFORM, betting.bet),
            Row(c.ClearBet, PLATFORM, betting.clear_bet),
            Row(c.Stack, {"platform"}, betting.stack, HELD | CHECKING),
            Row(c.SignOn, DEALER, shift.sign_on, HELD | CHECKING),
            Row(c.SignOff, DEALER, shift.sign_off, HELD | CHECKING),
            Row(c.Ruling, SUPERVISOR, remedies.ruling, HELD),
            Row(c.Correct, SUPERVISOR, corrections.correct, HELD, {"change": "insert", "card": "AS"}),
            Row(c.Revise, SUPERVISOR, corrections.revise, HELD, {"change": "insert", "card": "AS"}),
            Row(c.Void, SUPERVISOR, remedies.void, HELD, {}),
            Row(c.Adjust, SUPERVISOR, remedies.adjust, HELD | CHECKING, {"round": 1, "seat": 1, "amount": 1}),
            Row(c.CheckDeck, SUPERVISOR, shift.check_deck, CHECKING, {}),
            Row(c.EndCheck, SUPERVISOR, shift.end_check, CHECKING, {}),
            Row(c.Acknowledge, SUPERVISOR, remedies.acknowledge, HELD | CHECKING),
            Row(day.OpenTable, SUPERVISOR, tray.open_table, CHECKING, {"amount": 0}),
            Row(day.CountTable, SUPERVISOR, tray.count, CHECKING, {"amount": 0}),
            Row(day.CloseTable, SUPERVISOR, tray.count, CHECKING, {"amount": 0}),
            Row(day.Fill, SUPERVISOR, tray.transfer, HELD | CHECKING),
            Row(day.Credit, SUPERVISOR, tray.transfer, HELD | CHECKING),
            Row(day.BuyIn, DEALER, tray.buy_in, HELD | CHECKING, {"amount": 1}),
            Row(day.AmendEntry, SUPERVISOR, tray.amend, HELD | CHECKING),
            Row(day.SetLimits, SUPERVISOR, seating.set_limits, HELD | CHECKING),
            Row(day.SeatPlayer, SUPERVISOR, seating.seat_player, HELD | CHECKING),
            Row(day.UnseatPlayer, SUPERVISOR, seating.unseat_player, HELD | CHECKING),
            Row(c.Resend, {"pit", "platform"}, lambda _command, _sender: _NOT_A_TABLE_COMMAND),
        ]
        self.rows = {row.model.name(): row for row in rows}

    def check_role(self, do: str, role: str) -> Refusal | None:
        row = self.rows[do]
        if role in row.roles or (role == "platform" and row.model in _OF_PLAYERS):
            return None
        return FOR_A_SUPERVISOR if role == "dealer" and row.roles == SUPERVISOR else _FORBIDDEN

    def is_of_play(self, command: BaseCommand) -> bool:
        key = _key_of(command)
        return isinstance(key, c.Next) or key.do in self._rounds.game.spec.decision

    def plan(self, command: BaseCommand, sender: Sender) -> Plan:
        row = self.rows[command.do]
        if "held" not in row.even_while and self._rounds.held and not self._answers_the_hold(command):
            return _HELD
        if "checking" not in row.even_while and self._shoe.checking:
            return _CHECKING
        if self._ledger.book.closed and isinstance(command, _NEEDS_AN_OPEN_TABLE):
            return _CLOSED
        return row.plan(command, sender)

    def _answers_the_hold(self, command: BaseCommand) -> bool:
        """A card was drawn with the face-down card lifted, and this is the key that says why."""
        return [hold.cause for hold in self._alarms.holds] == ["hole"] and self._decisions.is_second_sign(command)

    def run(self, command: BaseCommand, sender: Sender, turn: int, end_wait: Callable[[], None]) -> Refusal | None:
        refusal, key = self._admit(command, sender, turn), _key_of(command)
        may_end_wait = sender.role != "platform" or not self._rounds.setup.doubts
        of_play = refusal is None and (self.is_of_play(key) or isinstance(key, c.Back | c.MoveCard))
        if (may_end_wait and self.is_for_after_the_guard(command, sender, turn)) or (
            of_play and self._sight.is_landing
        ):
            end_wait()
        plan, current = refusal or self.plan(command, sender), self._rounds.current
        if not isinstance(plan, Refusal):
            if current and not isinstance(key, _KEEP_REFUSED_KEYS):
                current.refused = ()
            return plan()
        self._out.emit(events.ActionRefused(do=key.do, code=plan.code, **self._out.signed(sender)))
        if isinstance(command, c.Press) and plan.code != "forbidden":
            self._note_refused(key)
        return self._with_advice(plan)

    def _admit(self, command: BaseCommand, sender: Sender, turn: int) -> Refusal | None:
        return self.check_role(command.do, sender.role) or (None if command.turn in (None, turn) else STALE)

    def _note_refused(self, key: BaseCommand) -> None:
        """A dealer who presses a key without looking may deal on as if it had been taken."""
        current = self._rounds.current
        in_play = current and current.setup.doubts and (not current.settled or self._dealing.aside)
        if current and in_play and (self.is_of_play(key) or isinstance(key, c.Back | c.MoveCard)):
            if self._suggestions.are_called_for:
                current.log.touch()  # they change, so a tap on one that was on show must be stale
            declared = current.log.game.spec.decision.get(key.do)
            again = declared and declared.turns and (Move(key.do) in current.refused or self._sight.has_turned)
            current.refused = (*current.refused, *[Move(key.do)] * (not again))[:_MOST_REFUSED]

    def _with_advice(self, refusal: Refusal) -> Refusal:
        if refusal is _CHECKING:
            return not_allowed(self._prompts.prompt().text)
        return not_allowed(refusal.words + self._prompts.prompt().text) if refusal in (NOT_NOW, _HELD) else refusal

    def is_for_after_the_guard(self, command: BaseCommand, sender: Sender, turn: int) -> bool:
        """Whether this is a key of play, pressed while only the deal guard stands in its way."""
        log, key = self._rounds.log, _key_of(command)
        if log is None or not log.guarding or self._rounds.held or self._admit(command, sender, turn):
            return False
        if isinstance(key, c.Bet | c.ClearBet):
            return key.spot in log.game.spec.spot.keys() - log.game.spec.opening_spots
        return isinstance(key, c.Back) or self.is_of_play(key)


def _key_of(command: BaseCommand) -> BaseCommand:
    return c.vocabulary().wired_keys[command.key] if isinstance(command, c.Press) else command
