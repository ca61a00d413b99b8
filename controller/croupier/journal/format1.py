"""The bodies of a journal's checkpoints and books, as format 1 stores them. table/inputs.py declares its inputs.

These names are on disks in casinos. Nothing here is ever renamed, removed or given a new meaning, and nothing here is a
class that the table runs on. A field that came after the first release has a default. `Payload` is something that was
published or is part of an input, and is held by the same promise.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

Payload = dict[str, Any]

# A move is its name, seat, hand, stake and card, and whether it named its seat.
Move = tuple[str, int | None, int | None, tuple[int | None, Any], str | None, bool]


@dataclass
class Felt:
    sensors: dict[str, bool | None]
    keyed: dict[str, tuple[int | None, Any]]  # An amount, and its `stake_from`.
    # The sensors that are unknown now, and were covered when last heard.
    last_covered: list[str] = field(default_factory=list)
    keyed_ms: dict[str, int] = field(default_factory=dict)
    old_chips: list[str] = field(default_factory=list)
    for_next_chips: list[str] = field(default_factory=list)
    lag_ms: int = 0


@dataclass
class ShoeCount:
    order: str
    previous: str
    burn_left: int
    cut: bool
    examined: int
    suspected: bool
    # Hands with a space after each. The letters a to Z are the spades, hearts, diamonds and clubs, from two to ace.
    rack: str = ""
    previous_rack: str = ""
    rack_doubted: bool = False
    burnt: int = 0
    rounds_left: int = 0
    scores: list[str] = field(default_factory=list)
    before_previous: str = ""
    rack_before_previous: str = ""
    burn_card: str | None = None


@dataclass
class Alarm:
    id: int
    code: str
    round: int
    seat: int | None
    spot: str | None
    device: str | None
    detail: Payload | None
    amounts: tuple[int | None, int | None] | None = None


@dataclass
class LastRound:
    """The log of the settled round, which can still be revised."""

    setup: Payload | None  # It is given only if it is no longer in force.
    bets: dict[str, tuple[int | None, Any]]
    # A card is its number, its value, and whether it was dealt with none.
    steps: list[tuple[int | None, str | None, bool] | Move]
    last_n: int
    shoe_drawn: int | None
    lines_made: int
    # Each is a seat, the bettor's spot, what was matched and its number there, and the stake.
    follows: list[tuple[int, str, str, int, tuple[int | None, Any]]] = field(default_factory=list)


@dataclass
class PayCheck:
    lines: list[str]
    before: int | None
    expected: int | None
    highest: int | None
    now: int | None
    result: Literal["right", "wrong", "unchecked"] | None
    is_open: bool | None = None  # With None, it is open until it has a result.
    held: int | None = None
    left: bool = False
    since_ms: int | None = None
    is_whole: bool = True
    reopened: bool = False


@dataclass
class Account:
    spot: str
    has_reader: bool
    owed: list[Payload] | list[str]  # They go by id if each is a line of the last layout.
    moved: list[Payload] | None  # None if it is as `owed`
    part_moved: int
    check: PayCheck | None
    when_it_left: tuple[list[Payload], int] | None = None


@dataclass
class Sight:
    signs: dict[str, bool | None]
    readers: dict[str, list[str]]
    readings: dict[str, tuple[int | None, Any]]
    checked_round: int
    checks: dict[str, PayCheck]  # It is empty in a checkpoint that has accounts.


@dataclass
class Sums:
    opening: int
    fills: int
    credits: int
    drop: int
    expected: int
    unknown_stakes: int
    entry: int
    counted: int
    alarm: int | None
    ranged_stakes: int = 0
    least: int = 0
    most: int = 0
    after_a_restore: bool = False


@dataclass
class Book:
    """The ledger's entries and slips. It is a record of its own, before each checkpoint at which it has changed."""

    currency: str
    decimals: int
    closed: bool
    last_number: int
    # Its number, kind, amount, slip and seat, and the count that it preceded.
    entries: tuple[tuple[int, Any, int, str | None, int | None, int | None], ...]
    slips: tuple[str, ...]
    denominations: tuple[int, ...] = ()
    slip_series: tuple[tuple[str | None, int | None], ...] = ()  # The kind and the year of each of `slips`.
    slip_years: dict[int, int] = field(default_factory=dict)  # The year of each slip, by the number of its entry.
    counts: tuple[Sums, ...] = ()  # With none, the checkpoint has all that were kept.
    last_closed_with: int | None = None
    opening_alarm: int | None = None
    was_restored: bool = False
    opened_after_a_restore: bool = False
    counted_after_a_restore: bool = False
    # The settings at the last start. They are kept here since they change as seldom as the ledger does.
    settings: Payload | None = None


@dataclass
class Followed:
    """What the ledger remembers of the latest round."""

    limits: Payload | None  # They are given only if they are no longer in force.
    same_currency_from: int | None
    settled_after: int
    # What is known, how many stakes are unknown, how many of those have a range, and its two ends.
    by_seat: dict[int, tuple[int, int, int, int, int]] | None
    beyond_knowing: list[int]


@dataclass
class Checkpoint:
    setup: Payload
    now_ms: int
    round: int
    turn: int
    dealer: str | None
    felt: Felt
    shoe: ShoeCount
    modules: dict[str, list[str]]
    links: dict[str, bool | None]
    pressed_ms: dict[str, int]
    alarms: list[Alarm]
    last_alarm: int
    check_no_reads: int | None
    last_check: Payload | None
    last_layout: Payload | None
    recent: list[Payload]
    last_round: LastRound | None = None
    sight: Sight | None = None
    # The sums now, and at the last counts. There are none if there is no book.
    sums: list[Sums] = field(default_factory=list)
    players: dict[int, str] = field(default_factory=dict)
    configured_limits: Payload | None = None  # They are given only if a supervisor has set others.
    followed: Followed | None = None
    accounts: list[Account] | None = None  # With None, only the checks in `sight` were kept.
    accounts_round: int = 0
    suspended: list[str] = field(default_factory=list)
    has_settings: bool = False  # Whether the last book holds the settings.
    players_behind: list[tuple[int, Any, str]] = field(default_factory=list)  # Each is a seat, a bettor and a number.
