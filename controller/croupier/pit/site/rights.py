"""What a person may do on the pit's page. It follows from the roster alone, whether or not any table is online."""

from dataclasses import dataclass
from typing import Final, Literal, get_args

from croupier.config.roster import Roster
from croupier.words import Words, _

Action = Literal["command", "acknowledge", "note", "suspend", "drop", "close_day"]

_ACTIONS: Final[frozenset[Action]] = frozenset(get_args(Action))
_OF_THE_BOOKS: Final[frozenset[Action]] = frozenset({"drop", "close_day"})

NOT_THEIR_TABLE: Final = _("This is not one of your tables. Call someone who is listed for it.")
_FOR_A_SUPERVISOR: Final = _("Only a supervisor may do that.")
_FOR_AN_ACCOUNTANT: Final = _("Only an accountant may do that.")
_FOR_THE_WHOLE_FLOOR: Final = _("A day is closed for every table. Call someone who is listed for them all.")
_NO_ROSTER: Final = _(
    "This pit has no roster, so it cannot tell who may do that. Have a technician name one in its config."
)


@dataclass(frozen=True, slots=True)
class PageRights:
    role: str
    denied: dict[Action, Words]  # Each has the reason to give.
    tables: list[str] | None = None  # None means every table.

    @property
    def read_only(self) -> bool:
        return self.denied.keys() == _ACTIONS

    def why_not(self, action: Action, table: str | None = None) -> Words | None:
        """Gives None if they may. Give no table for an action that concerns the whole floor."""
        theirs = table is None or self.tables is None or table in self.tables
        return self.denied.get(action) or (None if theirs else NOT_THEIR_TABLE)


# A broker with no accounts lets anyone command any table, so there is nothing for the pit to withhold.
ON_AN_OPEN_BROKER: Final = PageRights("supervisor", {})
# With no roster only commands are allowed: the broker checks those, and nothing would check the other actions.
WITH_NO_ROSTER: Final = PageRights("supervisor", dict.fromkeys(_ACTIONS - {"command"}, _NO_ROSTER))


def rights_of(name: str, roster: Roster) -> PageRights | None:
    """Gives None for someone who may not sign in."""
    member = roster.people.get(name)
    if member is None or member.role not in ("supervisor", "accountant", "observer"):
        return None
    denied: dict[Action, Words] = {}
    if member.role != "supervisor":
        denied |= dict.fromkeys(_ACTIONS, _FOR_A_SUPERVISOR)
    elif member.tables is not None:
        denied["close_day"] = _FOR_THE_WHOLE_FLOOR
    if any(each.role == "accountant" for each in roster.people.values()):
        denied |= dict.fromkeys(_OF_THE_BOOKS, _FOR_AN_ACCOUNTANT)
    if member.role == "accountant":
        denied = {action: why for action, why in denied.items() if action not in _OF_THE_BOOKS}
    return PageRights(member.role, denied, member.tables)
