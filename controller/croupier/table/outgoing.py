"""The events that one input causes, and what they are stamped with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Final, NamedTuple, TypedDict

from croupier.cards import Card
from croupier.games.spec import Bettor
from croupier.games.terms import Source
from croupier.messages.events import Event, InRound
from croupier.table.inputs import Choice, RoundMoney


class Sender(NamedTuple):
    role: str
    who: str
    then: RoundMoney | None = None  # What the journal says of the past round that the command names.
    chosen: Choice | None = None  # The suggestion that the command names.

    @property
    def by(self) -> str:
        return f"{self.role}/{self.who}"

    @property
    def source(self) -> Source:
        return "platform" if self.role == "platform" else "keyed"


WIRED_KEY: Final = Sender("dealer", "(key)")
THE_SHOE: Final = Sender("dealer", "(shoe)")
A_SENSOR: Final = Sender("dealer", "(sensor)")


class Position(NamedTuple):
    """Where one bettor plays: at a seat, or behind it."""

    seat: int
    bettor: Bettor = "seat"


def at_the_seats(players: Mapping[Position, str]) -> dict[int, str]:
    return {seat: player for (seat, bettor), player in players.items() if bettor == "seat"}


def behind_the_seats(players: Mapping[Position, str]) -> dict[str, str]:
    return {f"{seat}.{bettor}": player for (seat, bettor), player in players.items() if bettor != "seat"}


class Signature(TypedDict):
    by: str
    dealer: str | None


@dataclass(slots=True)
class Outgoing:
    now_ms: int = 0
    round: int = 1
    dealer: str | None = None
    players: dict[Position, str] = field(default_factory=dict)  # The numbers of those who are rated.
    rated: dict[Position, str] = field(default_factory=dict)  # Those who were there when the open round began.
    suspended: list[str] = field(default_factory=list)
    events: list[InRound] = field(default_factory=list)

    def emit(self, event: Event, *, round_: int | None = None, secret: Card | None = None) -> None:
        self.events.append(InRound(round_ or self.round, event, secret))

    def signed(self, sender: Sender) -> Signature:
        return {"by": sender.by, "dealer": self.dealer}
