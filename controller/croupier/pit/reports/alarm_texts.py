"""What a past alarm said, worked out again from its record."""

from contextlib import suppress

from croupier.messages.story import Story
from croupier.pit.alarms import floor_alarms, table_alarms
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.reads import of_round, past_alarms
from croupier.pit.archive.reads.administration import FloorAlarm
from croupier.pit.archive.reads.past_alarms import PastAlarm
from croupier.pit.archive.writer import PitAlarm
from croupier.words import Words


def text_of(db: Database, past: PastAlarm) -> Words | None:
    """Gives None if the record says no more than its code, or is of a kind that this release does not know."""
    with suppress(LookupError):
        if past.stream is None:
            return floor_alarms.words_of(FloorAlarm(past.record, past.code, past.at_ms, past.about, None))
        return _of_the_pit(db, past, past.stream) if past.of == "pit" else _of_a_table(db, past, past.stream)
    return None


def _of_the_pit(db: Database, past: PastAlarm, stream: int) -> Words:
    about = past.about
    if past.code == "large_adjustment":
        about = about | table_alarms.about_adjustments(
            of_round.adjustments_of_alarm(db, stream, past.round or 0, past.record)
        )
    alarm = PitAlarm(past.record, past.code, past.journal or "", about["seq"], past.at_ms, stream, past.round, about)
    return table_alarms.words_of(alarm)


def _of_a_table(db: Database, past: PastAlarm, stream: int) -> Words | None:
    event, story = past.about, Story(labelled=True)
    has_amounts = any(event.get(name) is not None for name in ("expected", "amount"))
    if has_amounts and (money := past_alarms.money_of(db, stream, past.round or 0, past.at_ms)):
        story.currency, story.decimals = money
    return story.sentences(event)[0] if has_amounts or event["seat"] or event["device"] else None
