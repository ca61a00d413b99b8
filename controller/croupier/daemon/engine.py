"""A table and its journal, kept in step: every input is committed with all that it caused."""

import json
import logging
from collections.abc import Callable
from operator import is_
from typing import Any, Final, NamedTuple

from pydantic import ValidationError

from croupier.daemon import books, stored_inputs, stored_table
from croupier.daemon.replay import describe, replays_as_recorded
from croupier.games.terms import Refusal, not_allowed
from croupier.journal import restored
from croupier.journal.records import Record, damaged
from croupier.journal.writer import Journal, TakenInput
from croupier.messages.base_command import BaseCommand
from croupier.messages.commands import Resend
from croupier.messages.events import ROUND_ENDS, Line
from croupier.messages.parsing import Malformed
from croupier.messages.reply import Reply
from croupier.messages.state import Clash, StateHeader
from croupier.table import inputs
from croupier.table.inputs import AnyInput
from croupier.table.ledger import Book
from croupier.table.outgoing import Sender
from croupier.table.setup import Setup
from croupier.table.table import Table
from croupier.words import Language, _

log = logging.getLogger(__name__)

RESEND_PAGE: Final = 200
_INPUTS_PER_CHECKPOINT: Final = 200  # This bounds the replay of a table that stands idle while sensors flicker.
_RESTART_MS: Final = 60_000  # The table's time leaps this far at a start, past any guard that was running.

_FAULT: Final = not_allowed(_("The table hit a fault of its own, and did not act. Check the felt and press Resume."))
_OTHER_JOURNAL: Final = not_allowed(_("This table now keeps another journal. Ask with the id in this reply."))
_NOT_THIS_TABLE: Final = not_allowed(
    _("This command names another journal than this table’s. Look again, and check that no two tables share an id.")
)


class Committed(NamedTuple):
    events: list[str]  # They are as they will be published, and the last has the journal's `last_seq`.
    reply: Reply | None


class Engine:
    def __init__(self, journal: Journal, setup: Setup) -> None:
        self.journal, self._setup = journal, setup
        self._since_checkpoint = 0
        self._stored_book: tuple[Book, object]
        self._published = self._replay()
        books.check_currency(journal, self.table.ledger, setup)
        self._checkpoint_round = self.table.round
        self.start_ms = self.table.now_ms + _RESTART_MS
        self._state_header = StateHeader(table=journal.header.table, journal=journal.header.journal, seq=0)

    def start(self, time: str, installation: inputs.Installation | None = None) -> Committed:
        """The first input, stamped `start_ms`. Later stamps go on from there, whatever the machine's clocks do."""
        if self._published:
            log.warning("The replay of round %d differs from its record. The table is held.", self._published.round)
        self.checkpoint_soon()
        mark = restored.mark(self.journal.path)
        started = inputs.Started(self._setup, self._published, installation, restored=mark.exists())
        committed = self.apply(started, self.start_ms, time)
        mark.unlink(missing_ok=True)
        return committed

    @property
    def has_book(self) -> bool:
        return bool(self.table.ledger.book.entries) or self.table.devices.settings is not None

    def checkpoint_soon(self) -> None:
        """A checkpoint is then written with the next input that leaves the table at rest."""
        self._since_checkpoint = _INPUTS_PER_CHECKPOINT

    def apply(
        self, happened: AnyInput, at_ms: int, time: str, publish: Callable[[list[str]], None] | None = None
    ) -> Committed:
        """The input, and then any verdict that it calls for. `publish` is given the events that come before that."""
        events, reply = self._commit(happened, at_ms, time)
        if not self.table.wants_weighing:
            return Committed(events, reply)
        if publish:
            publish(events)
        return Committed([*([] if publish else events), *self._commit(self._verdict(), at_ms, time).events], reply)

    def _verdict(self) -> inputs.Weighed:
        """If the tracker fails, every seat is in doubt, so the dealer is asked and nothing is paid on a guess."""
        try:
            return self.table.weigh()
        except Exception as error:
            log.error("The tracker failed, so the table will ask about this round. %s", describe(error))
            return inputs.Weighed(tuple(self.table.game_round.seats if self.table.game_round else ()))

    def _commit(self, happened: AnyInput, at_ms: int, time: str) -> Committed:
        key = None
        if isinstance(happened, inputs.Commanded):
            key = f"{happened.role}/{happened.who}/{happened.command.id}"
            if earlier := self.journal.answered(key):
                return Committed([], stored_inputs.read_reply(earlier))
            happened = books.completed(happened, self.journal, self.table.ledger, self.table.rounds.setup, time)
        round_ = self.table.round
        try:
            happened = self.table.with_its_choice(happened)
            events, refusal = self.table.take(happened, at_ms)
            checkpoint = self._checkpoint()
        except Exception as error:
            if isinstance(happened, inputs.Faulted) and happened.card is None:
                raise RuntimeError(f"the table cannot even be held: {describe(error)}") from None
            kind, reply = type(happened).__name__, self._reply(happened, _FAULT)
            log.error("A %s input made the table fail. It is rebuilt and held. %s", kind, describe(error))
            self.journal.commit(
                TakenInput("faulted", round_, stored_inputs.write_input(happened, at_ms, time, reply), time, key)
            )
            self._replay()
            card = happened.card if isinstance(happened, inputs.CardRead) else None
            return Committed(self._commit(inputs.Faulted(card), at_ms, time).events, reply)
        reply = self._reply(happened, refusal)
        body = stored_inputs.write_input(happened, at_ms, time, reply)
        taken = TakenInput("input", round_, body, time, key, events, checkpoint, self._book() if checkpoint else None)
        return Committed(self.journal.commit(taken), reply)

    def state(self, clash: Clash | None = None) -> str:
        header = self._state_header.model_copy(update={"seq": self.journal.last_seq, "clash": clash})
        return f"{header.model_dump_json()[:-1]},{self.table.view().model_dump_json()[1:]}"

    def answer(
        self, role: str, who: str, command: BaseCommand | Malformed, apply: Callable[[inputs.Commanded], Reply | None]
    ) -> Reply | None:
        """A malformed or misdirected command and a `resend` leave no record. Any other goes to `apply`."""
        if isinstance(command, Malformed):
            return refused(command.id, bad_request(command), self._setup.language)
        if isinstance(command, Resend) and self.table.commands.check_sender(command.do, Sender(role, who)) is None:
            return self._resend(command)
        if not isinstance(command, Resend) and command.journal not in (None, self.journal.header.journal):
            return refused(command.id, _NOT_THIS_TABLE, self._setup.language)
        return apply(inputs.Commanded(role, who, command))

    def _resend(self, command: Resend) -> Reply:
        journal = self.journal
        about = {"journal": journal.header.journal, "last_seq": journal.last_seq}
        if command.journal != journal.header.journal:
            return refused(command.id, _OTHER_JOURNAL, self._setup.language).model_copy(update=about)
        events = list(map(_resent, journal.events(command.from_seq, RESEND_PAGE)))
        heads = [journal.head(event["head"]["record"]) for event in events if event.get("head")]
        gone = not events and command.from_seq <= journal.last_seq
        first_seq = journal.first_kept_after(command.from_seq) if gone else None
        return Reply(id=command.id, ok=True, first_seq=first_seq, events=events, heads=heads).model_copy(update=about)

    def _reply(self, happened: AnyInput, refusal: Refusal | None) -> Reply | None:
        if not isinstance(happened, inputs.Commanded):
            return None
        command_id = happened.command.id
        return refused(command_id, refusal, self._setup.language) if refusal else Reply(id=command_id, ok=True)

    def _checkpoint(self) -> str | None:
        self._since_checkpoint += 1
        due = self.table.round != self._checkpoint_round or self._since_checkpoint > _INPUTS_PER_CHECKPOINT
        if not (due and self.table.at_rest):
            return None
        self._checkpoint_round, self._since_checkpoint = self.table.round, 0
        return stored_table.write_checkpoint(self.table)

    def _book(self) -> str | None:
        """Gives the ledger's book as it is stored, if it has changed since the last checkpoint."""
        stored, self._stored_book = self._stored_book, self._in_the_book()
        return None if all(map(is_, stored, self._stored_book)) else stored_table.write_book(self.table)

    def _in_the_book(self) -> tuple[Book, object]:
        return self.table.ledger.book, self.table.devices.settings

    def _replay(self) -> inputs.Published | None:
        """Rebuilds the table from the last checkpoint. If it comes out differently, says what the record holds."""
        records = self.journal.since_checkpoint()
        try:
            self.table = (
                stored_table.read_checkpoint(records[0].body, self.journal.last_book) if records else Table(self._setup)
            )
            self._stored_book = self._in_the_book()
            logged = {record.id: stored_inputs.read_input(record.body) for record in records if record.kind == "input"}
        except ValidationError:
            raise damaged(self.journal.path, "its last round is in a form that this release cannot read") from None
        first_round, differs = self.table.round, False
        has_verdicts = not records or stored_inputs.has_verdicts(records[0].body)
        for index, record in enumerate(records):
            if record.id in logged:
                happened, at_ms = logged[record.id]
                has_verdicts |= isinstance(happened, inputs.Started) and stored_inputs.has_verdicts(record.body)
                same = replays_as_recorded(self.table, happened, at_ms, _events_after(records, index), has_verdicts)
                # An earlier start has reported whatever differed before it.
                differs = not same or (differs and not isinstance(happened, inputs.Started))
        return _published(records, first_round) if differs else None


def refused(command_id: str | None, refusal: Refusal, language: Language) -> Reply:
    return Reply(id=command_id, ok=False, code=refusal.code, message=refusal.words.in_(language), text=refusal.words)


def bad_request(malformed: Malformed) -> Refusal:
    return Refusal("bad_request", _("Malformed command: {cause}. Correct it and send it again.", cause=malformed.cause))


def _resent(body: str) -> dict[str, Any]:
    """One that has become unreadable goes empty, so that the pit raises its alarm and the table plays on."""
    try:
        return dict(json.loads(body))
    except (ValueError, TypeError):
        return {}


def _events_after(records: list[Record], index: int) -> list[Record]:
    end = index + 1
    while end < len(records) and records[end].kind == "event":
        end += 1
    return records[index + 1 : end]


def _published(records: list[Record], first_round: int) -> inputs.Published:
    events = [json.loads(record.body) for record in records if record.kind == "event"]
    round_ = max([first_round, *(event["round"] for event in events)])
    events = [event for event in events if event["round"] == round_]
    undone = {event["id"] for event in events if event["type"] == "payout_reversed"}
    return inputs.Published(
        round=round_,
        ended=any(event["type"] in ROUND_ENDS for event in events),
        paid=[
            Line.model_validate(event) for event in events if event["type"] == "payout" and event["id"] not in undone
        ],
        last_alarm=max((event["alarm"] for event in events if event["type"] == "alarm_raised"), default=0),
    )
