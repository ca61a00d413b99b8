"""A row for each command, and the one check behind both a command's refusal and the dealer's buttons."""

from collections.abc import Callable, Collection
from typing import Any, Final, NamedTuple

from croupier.games.terms import NOT_NOW, Refusal, not_allowed
from croupier.messages import commands as c
from croupier.messages import events
from croupier.messages.commands import BaseCommand
from croupier.table.alarms import Alarms
from croupier.table.bets import Bets
from croupier.table.commands.betting import Betting
from croupier.table.commands.corrections import Corrections
from croupier.table.commands.decisions import Decisions
from croupier.table.commands.missed_cards import MissedCards
from croupier.table.commands.plan import Plan
from croupier.table.commands.remedies import Remedies
from croupier.table.commands.shift import Shift
from croupier.table.dealing import Dealing
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.prompts import Prompts
from croupier.table.rounds import Rounds
from croupier.table.shoe_count import ShoeCount
from croupier.words import _

SUPERVISOR: Final = frozenset({"supervisor"})
DEALER: Final = SUPERVISOR | {"dealer"}
PLATFORM: Final = DEALER | {"platform"}

# What stops other commands.
HELD: Final = frozenset({"held"})
CHECKING: Final = frozenset({"checking"})

_FOR_A_SUPERVISOR: Final = Refusal("forbidden", _("Only a supervisor may do that. Call one."))
_FORBIDDEN: Final = Refusal("forbidden", _("This role may not send that command. Send it under the role that may."))
_STALE: Final = Refusal("stale", _("The table has moved on since that was pressed. Look at the display again."))
_NOT_A_TABLE_COMMAND: Final = not_allowed(_("Ask the journal for that."))
_HELD: Final = not_allowed(_("Play is held."))
_CHECKING: Final = not_allowed(_("Checking the cards"))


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
        alarms: Alarms,
        prompts: Prompts,
        out: Outgoing,
    ) -> None:
        self._rounds, self._shoe, self._prompts, self._out = rounds, shoe, prompts, out
        betting, shift = Betting(rounds, bets, out), Shift(rounds, shoe, alarms, out)
        missed, remedies = MissedCards(rounds, dealing, alarms, out), Remedies(rounds, dealing, alarms, out)
        corrections = Corrections(rounds, dealing, bets, shoe, alarms, out)
        decisions = Decisions(rounds, dealing, bets, out)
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
            Row(c.Bet, PLATFORM, betting.bet),
            Row(c.ClearBet, PLATFORM, betting.clear_bet),
            Row(c.SignOn, DEALER, shift.sign_on, HELD | CHECKING),
            Row(c.SignOff, DEALER, shift.sign_off, HELD | CHECKING),
            Row(c.Ruling, SUPERVISOR, remedies.ruling, HELD),
            Row(c.Correct, SUPERVISOR, corrections.correct, HELD, {"change": "insert", "card": "AS"}),
            Row(c.Void, SUPERVISOR, remedies.void, HELD, {}),
            Row(c.Adjust, SUPERVISOR, remedies.adjust, HELD | CHECKING, {"round": 1, "seat": 1, "amount": 1}),
            Row(c.CheckDeck, SUPERVISOR, shift.check_deck, CHECKING, {}),
            Row(c.EndCheck, SUPERVISOR, shift.end_check, CHECKING, {}),
            Row(c.Acknowledge, SUPERVISOR, remedies.acknowledge, HELD | CHECKING),
            Row(c.Resend, {"pit"}, lambda _command, _sender: _NOT_A_TABLE_COMMAND),
        ]
        self.rows = {row.model.name(): row for row in rows}

    def check_role(self, do: str, role: str) -> Refusal | None:
        roles = self.rows[do].roles
        return None if role in roles else _FOR_A_SUPERVISOR if role == "dealer" and roles == SUPERVISOR else _FORBIDDEN

    def is_of_play(self, do: str) -> bool:
        return do == c.Next.name() or do in self._rounds.game.spec.decision

    def plan(self, command: BaseCommand, sender: Sender) -> Plan:
        row = self.rows[command.do]
        if "held" not in row.even_while and self._rounds.held:
            return _HELD
        if "checking" not in row.even_while and self._shoe.checking:
            return _CHECKING
        return row.plan(command, sender)

    def run(self, command: BaseCommand, sender: Sender, turn: int, end_wait: Callable[[], None]) -> Refusal | None:
        refusal = self.check_role(command.do, sender.role) or (None if command.turn in (None, turn) else _STALE)
        if refusal is None and self._ends_the_wait(command):
            end_wait()
        plan = refusal or self.plan(command, sender)
        if not isinstance(plan, Refusal):
            return plan()
        self._out.emit(events.ActionRefused(do=command.do, code=plan.code, **self._out.signed(sender)))
        return self._with_advice(plan)

    def _with_advice(self, refusal: Refusal) -> Refusal:
        if refusal is _CHECKING:
            return not_allowed(self._prompts.prompt().text)
        return not_allowed(refusal.words + self._prompts.prompt().text) if refusal in (NOT_NOW, _HELD) else refusal

    def _ends_the_wait(self, command: BaseCommand) -> bool:
        """Whether this is a key of play, pressed while only the deal guard stands in its way."""
        log = self._rounds.log
        if log is None or not log.guarding or self._rounds.held:
            return False
        if isinstance(command, c.Bet | c.ClearBet):
            return command.spot in log.game.spec.spot.keys() - log.game.spec.opening_spots
        return isinstance(command, c.Back) or self.is_of_play(command.do)
