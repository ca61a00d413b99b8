"""The names of the topics."""

from dataclasses import dataclass
from typing import Final, Literal, get_args

Role = Literal["dealer", "supervisor", "platform", "pit"]
ROLES: Final[tuple[Role, ...]] = get_args(Role)
MAX_NAME: Final = 64
FLOOR: Final = "(floor)"  # It stands in place of a table's id, which cannot have brackets.


@dataclass(frozen=True, slots=True)
class Topics:
    """Give "+" for a table, role or name to subscribe to all."""

    table: str

    @property
    def status(self) -> str:
        return f"croupier/{self.table}/status"

    @property
    def state(self) -> str:
        return f"croupier/{self.table}/state"

    @property
    def event(self) -> str:
        return f"croupier/{self.table}/event"

    @property
    def link(self) -> str:
        """Mosquitto keeps "1" here while the table's bridge is up, and "0" while it is down."""
        return f"croupier/{self.table}/link"

    def command(self, role: str, who: str) -> str:
        return f"croupier/{self.table}/command/{role}/{who}"

    def reply(self, role: str, who: str) -> str:
        return f"croupier/{self.table}/reply/{role}/{who}"


def viewer_topic(who: str) -> str:
    """An account that the broker lets write and read this may look at the pit's page. It is no table's topic."""
    return f"croupier-pit/viewer/{who}"


def alarm_topic(table: str) -> str:
    """Where the pit publishes its own alarms about a table. Those about the whole floor go under `FLOOR`."""
    return f"croupier-pit/alarm/{table}"


def echo_topic(table: str) -> str:
    """What a table's bridge publishes here, the floor's broker hands back to it. The doctor proves a bridge so."""
    return f"croupier-echo/{table}"


def is_name(who: str) -> bool:
    """Whether a person's or a system's name can be one level of a topic."""
    return 0 < len(who) <= MAX_NAME and who.isprintable() and not set(who) & set("/+#")
