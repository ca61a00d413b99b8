"""A row for each command, and the one check behind both a command's refusal and the dealer's buttons."""

from collections.abc import Callable, Collection
from typing import Any, Final, NamedTuple

from croupier.games.terms import NOT_NOW, Refusal, not_allowed
from croupier.messages import commands as c
from croupier.messages import day_commands as day
from croupier.messages import events
from croupier.messages.base_command import BaseCommand
from croupier.table.commands.betting import Betting
from croupier.table.commands.corrections import Corrections
from croupier.table.commands.decisions import Decisions
from croupier.table.commands.following import Following
from croupier.table.commands.keyed_wins import KeyedWins
from croupier.table.commands.mending import Mending
from croupier.table.commands.missed_cards import MissedCards
from croupier.table.commands.plan import FOR_A_SUPERVISOR, STALE, Plan
from croupier.table.commands.remedies import Remedies
from croupier.table.commands.rulings import Rulings
from croupier.table.commands.seating import Seating
from croupier.table.commands.shift import Shift
from croupier.table.commands.suspension import Suspension
from croupier.table.commands.tray import Tray
from croupier.table.outgoing import WIRED_KEY, Sender
from croupier.table.parts import Parts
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
_SUSPENDED: Final = Refusal("forbidden", _("This name is suspended. See the pit supervisor."))
_NOT_A_TABLE_COMMAND: Final = not_allowed(_("Ask the journal for that."))
_HELD: Final = not_allowed(_("Play is held."))
_CHECKING: Final = not_allowed(_("Checking the cards"))
_CLOSED: Final = not_allowed(_("The table is closed. A supervisor opens it."))
_NEEDS_AN_OPEN_TABLE: Final = c.Bet | c.Correct | c.Revise | c.Win | c.ClearWin | day.SeatPlayer

# Any other accepted command shows that the dealer has looked at the display, so earlier refused keys are forgotten.
_KEEP_REFUSED_KEYS: Final = (
    *(c.Bet, c.ClearBet, c.Stack, c.CutCard, c.SignOn, c.SignOff, c.Adjust, c.Acknowledge, c.Suggest),
    *(c.Suspend, c.Reinstate, c.Follow, c.Win, c.ClearWin),
    *(day.TrayCommand, day.BuyIn, day.SetLimits, day.SeatPlayer, day.UnseatPlayer),
)


class CommandRow(NamedTuple):
    model: type[BaseCommand]
    roles: Collection[str]
    plan: Callable[[Any, Sender], Plan]
    even_while: Collection[str] = ()
    tried_with: dict[str, object] | None = None  # The fields with which it is tried, to learn whether to offer it.


class Commands:
    def __init__(self, parts: Parts, prompts: Prompts) -> None:
        rounds, aside, drawing, dealing = parts.rounds, parts.aside, parts.drawing, parts.dealing
        evidence, bets, accounts, shoe = parts.evidence, parts.bets, parts.accounts, parts.shoe
        ledger, alarms, out = parts.ledger, parts.alarms, parts.out
        self._rounds, self._dealing, self._evidence, self._shoe = rounds, dealing, evidence, shoe
        self._prompts, self._alarms, self._ledger, self._out = prompts, alarms, ledger, out
        betting, shift = Betting(rounds, bets, parts.readers, out), Shift(rounds, shoe, alarms, out)
        decisions = self.decisions = Decisions(
            rounds, aside, dealing, evidence, parts.sensors, bets, accounts, alarms, out
        )
        mending = self.mending = Mending(
            rounds, aside, drawing, dealing, evidence, parts.weighing, bets, shoe, alarms, out
        )
        missed = MissedCards(rounds, aside, drawing, dealing, evidence, mending, alarms, out)
        remedies = Remedies(rounds, parts.opinion, drawing, accounts, alarms, out)
        rulings = Rulings(rounds, aside, drawing, evidence, parts.opinion, shoe, alarms, out)
        corrections = Corrections(rounds, aside, drawing, dealing, evidence, bets, accounts, shoe, alarms, out)
        wins = KeyedWins(rounds, aside, bets, ledger, out)
        seating = self.seating = Seating(rounds, out)
        tray = self.tray = Tray(ledger, rounds, bets, seating, alarms, out)
        rows = [
            *(
                CommandRow(model, PLATFORM if spec.platform else DEALER, decisions.decide)
                for model, spec in c.vocabulary().decisions.items()
            ),
            CommandRow(c.Next, DEALER, decisions.next),
            CommandRow(c.Back, DEALER, decisions.back, (), {}),
            CommandRow(c.MoveCard, DEALER, decisions.move_card, (), {}),
            CommandRow(c.Resume, DEALER, missed.resume, HELD | CHECKING, {}),
            CommandRow(c.CutCard, DEALER, shift.cut_card, HELD, {}),
            CommandRow(c.NewShoe, DEALER, shift.new_shoe, (), {}),
            CommandRow(c.KeyCard, DEALER, missed.key_card, HELD | CHECKING),
            CommandRow(c.Press, DEALER, lambda command, sender: self.plan(_key_of(command), sender), HELD | CHECKING),
            CommandRow(c.Suggest, DEALER, mending.suggest, (), {}),
            CommandRow(c.Mend, DEALER, mending.mend, HELD),
            CommandRow(c.Bet, PLATFORM, betting.bet),
            CommandRow(c.ClearBet, PLATFORM, betting.clear_bet),
            CommandRow(c.Follow, PLATFORM, Following(rounds, aside, bets, out).follow),
            CommandRow(c.Win, DEALER, wins.win),
            CommandRow(c.ClearWin, DEALER, wins.clear_win),
            CommandRow(c.Stack, {"platform"}, betting.stack, HELD | CHECKING),
            CommandRow(c.SignOn, DEALER, shift.sign_on, HELD | CHECKING),
            CommandRow(c.SignOff, DEALER, shift.sign_off, HELD | CHECKING),
            CommandRow(c.Ruling, SUPERVISOR, rulings.ruling, HELD),
            CommandRow(c.Correct, SUPERVISOR, corrections.correct, HELD, {"change": "insert", "card": "AS"}),
            CommandRow(c.Revise, SUPERVISOR, corrections.revise, HELD, {"change": "insert", "card": "AS"}),
            CommandRow(c.Void, SUPERVISOR, remedies.void, HELD, {}),
            CommandRow(c.Adjust, SUPERVISOR, remedies.adjust, HELD | CHECKING, {"round": 1, "seat": 1, "amount": 1}),
            CommandRow(c.CheckDeck, SUPERVISOR, shift.check_deck, CHECKING, {}),
            CommandRow(c.EndCheck, SUPERVISOR, shift.end_check, CHECKING, {}),
            CommandRow(c.Acknowledge, SUPERVISOR | {"pit"}, remedies.acknowledge, HELD | CHECKING),
            CommandRow(day.OpenTable, SUPERVISOR, tray.open_table, CHECKING, {"amount": 0}),
            CommandRow(day.CountTable, SUPERVISOR, tray.count, CHECKING, {"amount": 0}),
            CommandRow(day.CloseTable, SUPERVISOR, tray.count, CHECKING, {"amount": 0}),
            CommandRow(day.Fill, SUPERVISOR, tray.transfer, HELD | CHECKING),
            CommandRow(day.Credit, SUPERVISOR, tray.transfer, HELD | CHECKING),
            CommandRow(day.BuyIn, DEALER, tray.buy_in, HELD | CHECKING, {"amount": 1}),
            CommandRow(day.AmendEntry, SUPERVISOR, tray.amend, HELD | CHECKING),
            CommandRow(day.SetLimits, SUPERVISOR, seating.set_limits, HELD | CHECKING),
            CommandRow(day.SeatPlayer, SUPERVISOR, seating.seat_player, HELD | CHECKING),
            CommandRow(day.UnseatPlayer, SUPERVISOR, seating.unseat_player, HELD | CHECKING),
            CommandRow(c.Suspend, SUPERVISOR | {"pit"}, Suspension(out).suspend, HELD | CHECKING),
            CommandRow(c.Reinstate, SUPERVISOR | {"pit"}, Suspension(out).reinstate, HELD | CHECKING),
            CommandRow(c.Resend, {"pit", "platform"}, lambda _command, _sender: _NOT_A_TABLE_COMMAND),
        ]
        self.rows = {row.model.name(): row for row in rows}

    def check_sender(self, do: str, sender: Sender) -> Refusal | None:
        row, role = self.rows[do], sender.role
        # The pit itself cannot be suspended, or nobody might be left to lift it.
        if sender.who in self._out.suspended and role != "pit" and sender is not WIRED_KEY:
            return _SUSPENDED
        if role in row.roles or (role == "platform" and row.model in _OF_PLAYERS):
            return None
        return FOR_A_SUPERVISOR if role == "dealer" and "supervisor" in row.roles else _FORBIDDEN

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
        """It is the decision that a revision lacks, or the key that says why the face-down card was lifted."""
        if self._rounds.is_being_completed:
            return isinstance(command, c.Decide)
        return [hold.cause for hold in self._alarms.holds] == ["hole"] and self.decisions.is_second_sign(command)

    def run(self, command: BaseCommand, sender: Sender, turn: int) -> Refusal | None:
        key = _key_of(command)
        plan = self._admit(command, sender, turn) or self.plan(command, sender)
        if not isinstance(plan, Refusal):
            self._evidence.key_was_refused &= isinstance(key, _KEEP_REFUSED_KEYS)
            return plan()
        self._out.emit(events.ActionRefused(do=key.do, code=plan.code, **self._out.signed(sender)))
        is_of_play = self.is_of_play(key) or isinstance(key, c.Back | c.MoveCard)
        if isinstance(command, c.Press) and plan.code != "forbidden" and is_of_play:
            self.decisions.note_refused(key, sender)
        return self._with_advice(plan)

    def _admit(self, command: BaseCommand, sender: Sender, turn: int) -> Refusal | None:
        return self.check_sender(command.do, sender) or (None if command.turn in (None, turn) else STALE)

    def _with_advice(self, refusal: Refusal) -> Refusal:
        if refusal is _CHECKING:
            return not_allowed(self._prompts.prompt().text)
        return not_allowed(refusal.words + self._prompts.prompt().text) if refusal in (NOT_NOW, _HELD) else refusal

    def is_for_after_the_guard(self, command: BaseCommand, sender: Sender, turn: int) -> bool:
        """Whether this is a key of play, and only the sign that the deal is over stands in its way."""
        log, key = self._rounds.log, _key_of(command)
        if log is None or not log.guarding or self._rounds.held or self._admit(command, sender, turn):
            return False
        if isinstance(key, c.Follow | c.Win):
            spec = log.game.spec
            names = spec.keyed_spots if isinstance(key, c.Win) else spec.other_bettors.values()
            return key.spot in names and (key.seat, key.spot) in log.bets
        if isinstance(key, c.Bet | c.ClearBet):
            return key.spot in log.game.spec.spot.keys() - log.game.spec.opening_spots
        return self.is_of_play(key) and not (isinstance(key, c.Next) and log.game.deal_needs_a_sign)

    def ends_a_wait(self, command: BaseCommand, sender: Sender, turn: int) -> bool:
        """A platform cannot see the shoe, so its commands never end the deal."""
        if self._dealing.landing is None:
            return sender.role != "platform" and self.is_for_after_the_guard(command, sender, turn)
        key = _key_of(command)
        return (self.is_of_play(key) or isinstance(key, c.Back | c.MoveCard)) and not self._admit(command, sender, turn)


def _key_of(command: BaseCommand) -> BaseCommand:
    return c.vocabulary().wired_keys[command.key] if isinstance(command, c.Press) else command
