"""Writes the generated parts of docs/ from the code. `make docs` runs it, and a test compares the two."""

import ast
import inspect
import json
import re
from itertools import pairwise
from typing import get_args

from pydantic import TypeAdapter, create_model

from croupier import money, words
from croupier.games import GAMES, spec
from croupier.messages.commands import Command
from croupier.messages.events import Envelope, Event
from croupier.messages.payload import VERSION
from croupier.messages.reply import Reply
from croupier.messages.state import Status, TableState
from croupier.messages.topics import MAX_NAME, ROLES, Topics
from tests.support.programs import ROOT

DOCS = ROOT / "docs"
EVENTS = [create_model(kind.__name__, __base__=(kind, Envelope), __doc__=kind.__doc__) for kind in get_args(Event)]

_TOPICS = Topics("{table}")
CHANNELS = {
    "status": (_TOPICS.status, "Whether the table takes commands. Retained, and its last will."),
    "state": (_TOPICS.state, "All that a display needs, after every change. Retained."),
    "event": (_TOPICS.event, "The record, in order, at least once."),
    "command": (_TOPICS.command("{role}", "{who}"), "One command. Never retain it: only its stored copy is ignored."),
    "reply": (_TOPICS.reply("{role}", "{who}"), "A command's answer, after the events and state that it caused."),
}
PARAMETERS = {
    "table": {"description": "The table's id."},
    "role": {"enum": list(ROLES)},
    "who": {"description": f"The sender's name, of up to {MAX_NAME} characters."},
}


def schemas():
    any_event = EVENTS[0]
    for kind in EVENTS[1:]:
        any_event |= kind
    sent = {"status": Status, "state": TableState, "event": any_event}
    made = {name: TypeAdapter(kind).json_schema(mode="serialization") for name, kind in sent.items()}
    made["command"] = TypeAdapter(Command).json_schema()
    made["command"].pop("discriminator")  # OpenAPI's form of it is not AsyncAPI's
    made["reply"] = Reply.model_json_schema()
    notes = dict(_field_docstrings(spec, money, words))
    for schema in made.values():
        for name, model in {"": schema, **schema.get("$defs", {})}.items():
            for key, field in model.get("properties", {}).items():
                _describe(field, notes.get((name, key)))
    return {name: _without_titles(schema) for name, schema in made.items()}


def _field_docstrings(*modules):
    """A dataclass describes a field in the string below it. pydantic would read those only as each program starts."""
    for module in modules:
        for kind in ast.parse(inspect.getsource(module)).body:
            for field, note in pairwise(kind.body if isinstance(kind, ast.ClassDef) else ()):
                if isinstance(field, ast.AnnAssign) and isinstance(note, ast.Expr):
                    yield (kind.name, field.target.id), note.value.value


def _describe(field, note):
    """An optional field takes the description of its type, and `type` and `do` share one."""
    if note:
        field["description"] = note
    for choice in field.get("anyOf", ()):
        if "description" in choice:
            field.setdefault("description", choice.pop("description"))
    if "const" in field:
        field.setdefault("description", "Tells this message from the others on its topic.")


def _without_titles(schema):
    """Each only repeats its field's name."""
    if isinstance(schema, list):
        return list(map(_without_titles, schema))
    if isinstance(schema, dict):
        return {k: _without_titles(v) for k, v in schema.items() if k != "title" or not isinstance(v, str)}
    return schema


def asyncapi():
    channels, operations = {}, {}
    for name, (address, description) in CHANNELS.items():
        channels[name] = {
            "address": address,
            "description": description,
            "parameters": {key: value for key, value in PARAMETERS.items() if f"{{{key}}}" in address},
            "messages": {name: {"payload": {"$ref": f"{name}.schema.json"}}},
        }
        operations[name] = {
            "action": "receive" if name == "command" else "send",
            "channel": {"$ref": f"#/channels/{name}"},
            "bindings": {"mqtt": {"qos": 1, "retain": name in ("status", "state")}},
        }
    operations["command"]["reply"] = {"channel": {"$ref": "#/channels/reply"}}
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "A Croupier table", "version": str(VERSION)},
        "defaultContentType": "application/json",
        "channels": channels,
        "operations": operations,
    }


def page_of(game):
    return DOCS / f"{game.replace('_', '-')}.md"


def generated():
    """Each generated file, with the text that it should hold."""
    documents = {f"{name}.schema.json": schema for name, schema in schemas().items()} | {"asyncapi.json": asyncapi()}
    files = {DOCS / "api" / name: json.dumps(document, indent=1) + "\n" for name, document in documents.items()}
    for name, game in GAMES.items():
        page = page_of(name)
        files[page], found = re.subn(r"(?s)(?<=```mermaid\n).*?(?=```)", game.flow.diagram() + "\n", page.read_text())
        assert found == 1, f"{page} needs one mermaid block"
    return files


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text)
