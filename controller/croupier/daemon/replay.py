"""Gives a journalled input to the table again, and checks that it comes out as it was recorded."""

import json
import logging
import traceback
from collections.abc import Sequence
from typing import Any, Final

from croupier.journal.records import Record
from croupier.messages.events import InRound
from croupier.table import inputs
from croupier.table.inputs import AnyInput
from croupier.table.table import Table

log = logging.getLogger(__name__)

# What became of the cards and the money. Releases differ in the notices that they give beside these.
OF_THE_ROUND: Final = {
    *("round_started", "card_drawn", "cards_shown", "cards_moved", "decision_made", "payout", "payout_reversed"),
    *("round_settled", "round_voided", "round_corrected", "round_revised", "round_adjusted", "ruling_made"),
}


def replays_as_recorded(
    table: Table, happened: AnyInput, at_ms: int, records: list[Record], has_verdicts: bool
) -> bool:
    recorded = [json.loads(record.body) | {"round": record.round} for record in records]
    try:
        if has_verdicts:
            return _are_the_same(table.take(happened, at_ms).events, recorded)
        made = take_as_recorded(table, happened, at_ms, recorded)
    except Exception as error:
        log.error("A recorded input made the table fail. %s", describe(error))
        return False
    # The alarms that were published keep their numbers.
    table.alarms.last_id = max([table.alarms.last_id, *(e["alarm"] for e in recorded if e["type"] == "alarm_raised")])
    return _are_the_same(
        [each for each in made if each.event.type in OF_THE_ROUND], [e for e in recorded if e["type"] in OF_THE_ROUND]
    )


def take_as_recorded(table: Table, happened: AnyInput, at_ms: int, recorded: Sequence[dict[str, Any]]) -> list[InRound]:
    """A journal with no verdicts never doubted a result, and only its events tell when the deal was shown."""
    told, made = [event["type"] for event in recorded], list[InRound]()
    was_refused = "action_refused" in told and isinstance(happened, inputs.Commanded) and happened.command.do != "press"
    table.rounds.takes_on_trust = True
    try:
        if table.guarding and told[:1] == ["cards_shown"]:
            made += table.take(inputs.WaitEnded(), at_ms, inputs.Weighed).events
        if not was_refused:  # A refused command did nothing then, whatever it would do now.
            made += table.take(table.with_its_choice(happened), at_ms, inputs.Weighed).events
    finally:
        table.rounds.takes_on_trust = False
    return made


def describe(error: Exception) -> str:
    """Where an error arose. Its message is left out, since it might name a face-down card."""
    frames = traceback.extract_tb(error.__traceback__)[-4:]
    places = " > ".join(f"{frame.filename.rpartition('/')[2]}:{frame.lineno}" for frame in frames)
    return f"{type(error).__name__} at {places}"


def _are_the_same(made: Sequence[InRound], recorded: Sequence[dict[str, Any]]) -> bool:
    dumped = [each.event.model_dump(mode="json", exclude={"head"}) | {"round": each.round} for each in made]
    return _agree(dumped, list(recorded))


def _agree(made: Any, recorded: Any) -> bool:
    """A field that only one of two releases knows is no difference."""
    if isinstance(made, dict) and isinstance(recorded, dict):
        return all(_agree(made[key], recorded[key]) for key in made.keys() & recorded.keys())
    if isinstance(made, list) and isinstance(recorded, list):
        return len(made) == len(recorded) and all(map(_agree, made, recorded))
    return bool(made == recorded)
