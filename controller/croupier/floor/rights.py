"""Who may read and write what, on a table's broker and on the floor's. Whatever is not granted here is denied."""

from collections.abc import Iterable
from typing import Final, NamedTuple

from croupier.config.floor import PIT, RELAY, FloorConfig, FloorTable
from croupier.messages.topics import Topics, viewer_topic

RELAYED: Final = "relay/"  # before a command's topic, once the floor's broker has taken its retain flag off
REMOTE_ROLES: Final = ("supervisor", "platform", "pit")  # a dealer is at the table, and never commands over a bridge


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


def on_table(config: FloorConfig, table: FloorTable) -> dict[str, Rights]:
    topics, here = Topics(table.id), [table.id]
    accounts = {
        table.id: Rights([topics.command("+", "+"), *_public(here)], [*published(table.id), topics.reply("+", "+")]),
        table.display: _reader(here) if table.sign_in else _sender("dealer", table.display, here, here),
        table.players: _reader(here),
        table.bridge: Rights(outbound(table.id), [*inbound(table.id), topics.link]),
    }
    for person in config.people:
        if person.role != "observer" and person.works_at(table):
            accounts[person.name] = _sender(person.role, person.name, here, here)
    return accounts


def on_floor(config: FloorConfig) -> dict[str, Rights]:
    every, commands = ["+"], Topics("+").command("+", "+")
    prefix = "" if config.floor.external else RELAYED
    accounts = {PIT: _sender("pit", PIT, every, every)}
    if not config.floor.external:
        accounts[RELAY] = Rights([commands], [RELAYED + commands])
    for table in config.tables:
        reads = [prefix + topic for topic in inbound(table.id)]
        accounts[table.bridge] = Rights(reads, [*outbound(table.id), Topics(table.id).link])
    for person in config.people:
        theirs = [table.id for table in config.tables if person.works_at(table)]
        if person.role == "observer":
            accounts[person.name] = _reader(every)
        elif person.role == "supervisor":
            accounts[person.name] = _sender(person.role, person.name, every if person.everywhere else theirs, every)
        elif person.role == "platform":
            accounts[person.name] = _sender(person.role, person.name, theirs, theirs)
        if person.role in ("observer", "supervisor"):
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


def _reader(tables: list[str]) -> Rights:
    return Rights(_public(tables), [])


def _sender(role: str, name: str, commanded: list[str], seen: list[str]) -> Rights:
    replies = [Topics(table).reply(role, name) for table in commanded]
    return Rights(_public(seen) + replies, [Topics(table).command(role, name) for table in commanded])
