"""The one check behind both a command's refusal and the dealer's buttons."""

from typing import Final, assert_never

from croupier.games.terms import Move, Refusal, not_allowed
from croupier.messages import commands as c
from croupier.messages.commands import AnyCommand
from croupier.table import betting, corrections, decisions, prompts, remedies, shift
from croupier.table.situation import Plan, Sender, Situation
from croupier.words import Words

_PLATFORM: Final = frozenset({"bet", "clear_bet", "stand", "double", "split", "fold", "buy"})
_DEALER: Final = _PLATFORM | {*c.WIRED_KEYS, "discard", "key_card", "sign_on", "sign_off"}
_SUPERVISOR: Final = _DEALER | {"ruling", "correct", "void", "adjust", "acknowledge", "check_deck", "end_check"}
_MAY: Final = {"platform": _PLATFORM, "dealer": _DEALER, "supervisor": _SUPERVISOR, "pit": frozenset({"resend"})}

_ALWAYS: Final = frozenset({"sign_on", "sign_off", "adjust", "acknowledge"})
_WHILE_HELD: Final = _ALWAYS | {"key_card", "resume", "ruling", "correct", "void", "cut_card"}
_WHILE_CHECKING: Final = _ALWAYS | {"key_card", "resume", "check_deck", "end_check"}

_FOR_A_SUPERVISOR: Final = Refusal(
    "forbidden", Words("Only a supervisor may do that. Call one.", "Seul un superviseur peut le faire. Appelez-le.")
)
_FORBIDDEN: Final = Refusal(
    "forbidden",
    Words(
        "This role may not send that command. Send it under the role that may.",
        "Ce rôle ne peut pas envoyer cette commande. Envoyez-la sous le rôle prévu.",
    ),
)
_STALE: Final = Refusal(
    "stale",
    Words(
        "The table has moved on since that was pressed. Look at the display again.",
        "La table a avancé depuis. Regardez de nouveau l’écran.",
    ),
)
_NOT_A_TABLE_COMMAND: Final = not_allowed("Ask the journal for that.", "Demandez-le au journal.")


def permitted(do: str, role: str) -> Refusal | None:
    if do in _MAY.get(role, ()):
        return None
    return _FOR_A_SUPERVISOR if role == "dealer" and do in _SUPERVISOR else _FORBIDDEN


def admitted(s: Situation, command: AnyCommand, sender: Sender) -> Refusal | None:
    """The checks of the sender and the turn, which come before those of the rules."""
    return permitted(command.do, sender.role) or (None if command.turn in (None, s.memory.turn) else _STALE)


def ends_the_wait(s: Situation, command: AnyCommand) -> bool:
    """Whether this is a key of play, pressed while only the deal guard stands in its way."""
    if s.play is None or not s.play.guarding or s.held:
        return False
    if isinstance(command, c.Bet | c.ClearBet):
        return command.spot in s.game.later_spots
    return command.do in s.game.moves or command.do in ("next", "back")


def stopped(s: Situation, do: str) -> Refusal | None:
    if s.held and do not in _WHILE_HELD:
        return Refusal("not_allowed", Words("Play is held.", "Le jeu est arrêté.") + prompts.prompt(s).text)
    if s.checking and do not in _WHILE_CHECKING:
        return Refusal("not_allowed", prompts.prompt(s).text)
    return None


def plan_move(s: Situation, move: Move, sender: Sender) -> Plan:
    return stopped(s, move.do) or decisions.plan_move(s, move, sender)


def plan(s: Situation, command: AnyCommand, sender: Sender) -> Plan:
    if refusal := stopped(s, command.do):
        return refusal
    match command:
        case c.Key():
            return _plan_key(s, command, sender)
        case c.Bet():
            return betting.plan_bet(s, command, sender)
        case c.HandChoice() | c.Double() | c.SeatChoice() | c.Discard():
            return decisions.plan_move(s, decisions.as_move(command, sender), sender)
        case c.ClearBet():
            return betting.plan_clear_bet(s, command, sender)
        case c.KeyCard():
            return remedies.plan_key_card(s, command, sender)
        case c.Ruling():
            return remedies.plan_ruling(s, command, sender)
        case c.Correct():
            return corrections.plan_correct(s, command, sender)
        case c.Void():
            return remedies.plan_void(s, command, sender)
        case c.Adjust():
            return remedies.plan_adjust(s, command, sender)
        case c.Acknowledge():
            return remedies.plan_acknowledge(s, command, sender)
        case c.DeckCheck():
            return (shift.plan_check_deck if command.do == "check_deck" else shift.plan_end_check)(s, sender)
        case c.Relief():
            return shift.plan_relief(s, command, sender)
        case c.Resend():
            return _NOT_A_TABLE_COMMAND
        case _:
            assert_never(command)


def _plan_key(s: Situation, command: c.Key, sender: Sender) -> Plan:
    match command.do:
        case "next" | "reveal":
            return decisions.plan_move(s, Move(command.do), sender)
        case "back":
            return decisions.plan_back(s, sender)
        case "move_card":
            return decisions.plan_move_card(s, sender)
        case "resume":
            return remedies.plan_resume(s, sender)
        case "cut_card":
            return shift.plan_cut_card(s, sender)
        case "new_shoe":
            return shift.plan_new_shoe(s, sender)
        case _:
            assert_never(command.do)
