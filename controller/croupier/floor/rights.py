"""Who may read and write what, on a table's broker and on the floor's. Whatever is not granted here is denied."""

from collections.abc import Iterable
from typing import Final, NamedTuple

from croupier.config.floor import (
    LONE_PROGRAMS,
    ONLOOKERS,
    PIT,
    RELAY,
    FloorConfig,
    FloorSection,
    FloorTable,
    LoneConfig,
)
from croupier.messages.topics import FLOOR, Topics, alarm_topic, echo_topic, viewer_topic

COMMANDS: Final = Topics("+").command("+", "+")
ECHOES: Final = echo_topic("+")
# The floor's broker puts this before a command's topic, once it has taken the retain flag off.
RELAYED: Final = "relay/"
# On a table's broker these go before the echo's topic, so that the doctor can tell its way out from its way back.
LEAVING: Final = "out/"
RETURNED: Final = "back/"
REMOTE_ROLES: Final = ("supervisor", "platform", "pit")  # A dealer is at the table, and never commands over a bridge.


class Rights(NamedTuple):
    read: list[str]
    write: list[str]


def published(table: str) -> list[str]:
    topics = Topics(table)
    return [topics.status, topics.state, topics.event]


def outbound(table: str) -> list[str]:
    return published(table) + [Topics(table).reply(role, "+") for role in REMOTE_ROLES]


def inbound(table: str) -> list[str]:
    return [Topics(table).command(role, "+") for role in REMOTE_ROLES]


def command_prefix(floor: FloorSection) -> str:
    """Gives the prefix of the commands that a bridge fetches. A broker that is not set up from here has no relay."""
    return "" if floor.external is True else RELAYED


def echo_prefix(floor: FloorSection) -> str:
    """Mosquitto hands a bridge none of its own messages, so there the echo goes by the relay."""
    return "" if floor.external else RELAYED


def on_table(config: FloorConfig, table: FloorTable) -> dict[str, Rights]:
    topics, here = Topics(table.id), [table.id]
    leaving, returned = LEAVING + echo_topic(table.id), RETURNED + echo_topic(table.id)
    accounts = {
        table.id: Rights(
            [topics.command("+", "+"), *_public(here), leaving, returned],
            [*published(table.id), topics.reply("+", "+"), leaving],
        ),
        table.display_account: _reader(here) if table.sign_in else _sender("dealer", table.display_account, here, here),
        table.players: _reader(here),
        table.bridge: Rights([*outbound(table.id), leaving], [*inbound(table.id), topics.link, returned]),
    }
    for person in config.people:
        if person.role not in (*ONLOOKERS, "pit") and person.works_at(table):
            accounts[person.name] = _sender(person.role, person.name, here, here)
    return accounts


def on_lone_table(config: LoneConfig) -> dict[str, Rights]:
    """Its broker serves one table, so the rights hold whatever id the table is given later."""
    topics, here, (table, display, players) = Topics("+"), ["+"], LONE_PROGRAMS
    return {
        table: Rights([topics.command("+", "+"), *_public(here)], [*published("+"), topics.reply("+", "+")]),
        display: _reader(here) if config.sign_in else _sender("dealer", display, here, here),
        players: _reader(here),
        **{person.name: _sender(person.role, person.name, here, here) for person in config.people},
    }


def on_floor(config: FloorConfig) -> dict[str, Rights]:
    every, copied = ["+"], [COMMANDS, ECHOES]
    accounts = {PIT: _sender("pit", PIT, every, every)}
    _let_raise_alarms(accounts[PIT], every)
    if not config.floor.external:
        accounts[RELAY] = Rights(copied, [RELAYED + topic for topic in copied])
    for table in config.tables:
        reads = [command_prefix(config.floor) + topic for topic in inbound(table.id)]
        reads.append(echo_prefix(config.floor) + echo_topic(table.id))
        accounts[table.bridge] = Rights(reads, [*outbound(table.id), Topics(table.id).link, echo_topic(table.id)])
    for person in config.people:
        theirs = every if person.everywhere else [table.id for table in config.tables if person.works_at(table)]
        if person.role in ONLOOKERS:
            accounts[person.name] = _reader(every)
        elif person.role == "supervisor":
            accounts[person.name] = _sender(person.role, person.name, theirs, every)
        elif person.role in ("platform", "pit"):
            accounts[person.name] = _sender(person.role, person.name, theirs, theirs)
        if person.role == "pit":
            _let_raise_alarms(accounts[person.name], theirs)
        if person.role in (*ONLOOKERS, "supervisor"):
            accounts[person.name].read.append(alarm_topic("+"))
            for topics in accounts[person.name]:
                topics.append(viewer_topic(person.name))
    return accounts


def acl_lines(accounts: dict[str, Rights]) -> Iterable[str]:
    for name, rights in accounts.items():
        yield f"\nuser {name}"
        yield from (f"topic read {topic}" for topic in rights.read)
        yield from (f"topic write {topic}" for topic in rights.write)


def _public(tables: list[str]) -> list[str]:
    return [topic for table in tables for topic in (*published(table), Topics(table).link)]


def _let_raise_alarms(pit: Rights, tables: list[str]) -> None:
    """A pit publishes its alarms only if it may subscribe to them, since some brokers hang up on a denied publish."""
    pit.read.append(alarm_topic("+"))
    pit.write.extend(map(alarm_topic, tables if tables == ["+"] else [*tables, FLOOR]))


def _reader(tables: list[str]) -> Rights:
    return Rights(_public(tables), [])


def _sender(role: str, name: str, commanded: list[str], seen: list[str]) -> Rights:
    replies = [Topics(table).reply(role, name) for table in commanded]
    return Rights(_public(seen) + replies, [Topics(table).command(role, name) for table in commanded])
