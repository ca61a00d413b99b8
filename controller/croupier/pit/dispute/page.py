"""One round as a page that stands alone: no script runs in it, and it fetches nothing."""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import Final, NamedTuple
from zoneinfo import ZoneInfo

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup
from pydantic import TypeAdapter

from croupier.games import GAMES
from croupier.games.placards import limit_lines
from croupier.journal.times import epoch_ms
from croupier.messages.events import ROUND_ENDS
from croupier.messages.payload import EventFields
from croupier.messages.story import Story
from croupier.money import Limits
from croupier.pit.alarms.table_alarms import OF_STAFF
from croupier.pit.dispute import proof
from croupier.pit.dispute.evidence import Exhibit, FromArchive, events_in
from croupier.pit.dispute.felt import ShownFelt, by_bettor
from croupier.words import Language, Words, _, joined, pgettext, verbatim

RECORDS: Final = '<script type="application/json" id="records">'

_WORDS: Final = {
    "fingerprint": _("Fingerprint"),
    "disputes": _("Disputes and their outcomes"),
    "dispute": _("Dispute"),
    "outcome": _("Outcome"),
    "notes_are_elsewhere": _("Supervisors’ notes are kept in the pit’s archive, and not in the table’s journal."),
    "cards": _("The cards as they lay"),
    "unsure": _("The round was being corrected, so the cards may have lain otherwise."),
    "key_to_cards": _("Under each card is its number in the round. One with a broken border was never shown."),
    "money": _("Bets and payouts"),
    "seat": _("Seat"),
    "bet": _("Bet"),
    "giver": _("Amount given by"),
    "stake": _("Stake"),
    "net": _("To the player"),
    "voided": _("The round was voided, and every stake goes back."),
    "to_each_player": _("To each player"),
    "at_the_end": _("At the round’s end"),
    "adjustments": _("Adjustments"),
    "in_all": _("In all"),
    "irregular": _("Holds, alarms, corrections and adjustments"),
    "none": _("The table recorded none."),
    "rules": _("Rules and limits"),
    "events": _("The round, event by event"),
    "event": _("Event"),
    "time": _("Time"),
    "variants": _("The table later gave these events differently"),
    "proof": _("What this file proves"),
    "record": pgettext("of a chain", "Record"),
}
# These would hide text, turn it round or break the file, so they are written out.
_UNSEEN: Final = ("Cc", "Cf", "Cs", "Zl", "Zp")
_LIMITS: Final = TypeAdapter(Limits)
_IRREGULAR: Final = (
    "action_refused",
    "alarm_cleared",
    "alarm_raised",
    "dealer_intervened",
    "payout_reversed",
    "play_resumed",
    "read_differed",
    "round_adjusted",
    "round_corrected",
    "round_revised",
    "round_voided",
    "ruling_made",
)


def draw(evidence: Exhibit) -> bytes:
    """The same evidence always gives the same bytes."""
    return _template(evidence.language).render(page=_Page(evidence), evidence=evidence, words=_WORDS).encode()


@cache
def _template(language: Language) -> Template:
    return Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=partial(_shown, language),
        trim_blocks=True,
        keep_trailing_newline=True,
    ).get_template("page.html.jinja")


def _shown(language: Language, value: object) -> str:
    """Every value passes through here on its way to being escaped."""
    if isinstance(value, Markup):
        return value
    text = value.in_(language) if isinstance(value, Words) else "" if value is None else str(value)
    return "".join(c.encode("unicode_escape").decode() if unicodedata.category(c) in _UNSEEN else c for c in text)


class _ToldEvent(NamedTuple):
    seq: int
    time: str
    sentences: list[Words]


class _Page:
    """What the template shows."""

    def __init__(self, evidence: Exhibit) -> None:
        self._evidence, self._zone = evidence, ZoneInfo(evidence.timezone)
        self._events = events_in(evidence)
        self._story = Story.of(self._events, labelled=True)
        journalled = [] if isinstance(evidence, FromArchive) else evidence.records
        self._secrets = {each.seq: each.secret for each in journalled if each.seq and each.secret}
        self.started = next(iter(self._of("round_started")), None)
        self.ended = next(iter(self._of(*ROUND_ENDS)), None)
        self.was_voided = bool(self._of("round_voided"))
        self.title = _("Dispute file: table {table}, round {round}", table=evidence.table, round=evidence.round)
        self.notes, self.felts = list(self._own("note")), list(self._felts())
        self.irregular = [self._told(each) for each in self._events if _is_irregular(each)]
        self.events = list(map(self._told, self._events))
        self.variants = list(map(self._told, events_in(evidence, "variant")))

    def _of(self, *types: str) -> list[EventFields]:
        return [event for event in self._events if event["type"] in types]

    def _own(self, kind: str) -> Iterator[tuple[str, EventFields]]:
        """The pit's records of this kind, each with its time."""
        if isinstance(self._evidence, FromArchive):
            for each in self._evidence.records:
                if each.kind == kind:
                    yield self._moment(each.at_ms), json.loads(each.body)

    def _moment(self, at_ms: int) -> str:
        return datetime.fromtimestamp(at_ms // 1000, self._zone).strftime("%Y-%m-%d %H:%M:%S %Z")

    def warnings(self) -> Iterator[Words]:
        evidence = self._evidence
        if evidence.simulated:
            yield _("This table is simulated. No real money was played.")
        if not self.ended:
            yield _("These records hold no end of the round, so nothing here is final.")
        if evidence.missing:
            yield _("The archive lacks {missing} events here.", missing=evidence.missing)
        if events_in(evidence, "variant"):
            yield _("The table later gave some events differently. This page follows the first version.")

    def facts(self) -> Iterator[tuple[Words, Words | str]]:
        evidence, started, ended = self._evidence, self.started, self.ended
        if started:
            yield _("Game"), self._story.spec.title
            yield _("First card"), self._moment(epoch_ms(started["time"]))
        if ended:
            how = _("Settled") if ended["type"] == "round_settled" else pgettext("round", "Voided")
            yield how, self._moment(epoch_ms(ended["time"]))
        first, last = (started or self._events[0])["seq"], (ended or self._events[-1])["seq"]
        signed = (each["dealer"] for each in self._events if first <= each["seq"] <= last and "dealer" in each)
        for dealer in dict.fromkeys(signed):
            yield _("Dealer"), dealer or _("Nobody signed on")
        yield _("Currency"), self._story.currency or "–"
        yield _("Time zone"), evidence.timezone
        source = _("The pit’s archive, of journal {journal}") if isinstance(evidence, FromArchive) else None
        yield _("Made from"), (source or _("The table’s own journal, {journal}")).fill(journal=evidence.journal)

    def totals(self) -> Iterator[Sequence[Words]]:
        return by_bettor(self._story, (self.ended or {}).get("payouts", []), self._events)

    def pits_alarms(self) -> Iterator[tuple[str, Words]]:
        raised, answered = _("The pit raised an alarm: {alarm}"), _('{by} answered the alarm {alarm}: "{reason}"')
        for kind, told in (("alarm", raised), ("acknowledged", answered)):
            for moment, body in self._own(kind):
                yield moment, told.fill(**dict(body) | {"alarm": OF_STAFF.get(body["code"], body["code"])})

    def rules(self) -> list[Words]:
        started, lines = self.started or {}, list[Words]()
        with suppress(LookupError, ValueError):  # Another release's game is given by its settings alone.
            limits = _LIMITS.validate_python(started["limits"])
            lines += limit_lines(limits, self._story.spec)
            game = GAMES[started["game"]]
            placard = game(game.rules_model.model_validate(started["rules"]), limits).whole_placard()
            lines += placard.rules
            for title, rows in placard.pay_tables:
                lines.append(joined([title, *(name + verbatim(odds) for name, odds in rows)], " · "))
        return lines

    def settings(self) -> str:
        return json.dumps(self.started and self.started["rules"], ensure_ascii=False)

    def proof(self) -> Iterator[list[str]]:
        """Each paragraph is cut at its backquotes, so every second part is a command."""
        how = _("`croupier journal verify FILE` checks this file offline, and prints its fingerprint.")
        for words in (how, proof.ALONE, *proof.claims(self._evidence)):
            yield words.in_(self._evidence.language).split("`")

    def _felts(self) -> Iterator[tuple[Words | None, ShownFelt]]:
        """A revised round is shown as it was settled, and as it should have been."""
        ended, revisions = self.ended, self._of("round_revised")
        stages: list[tuple[Words | None, EventFields]] = [(None, ended or self._events[-1])]
        if ended and revisions:
            stages = [(_("As it was settled"), ended), (_("As it was revised"), revisions[-1])]
        for title, last in stages:
            yield (
                title,
                ShownFelt(self._story, [each for each in self._events if each["seq"] <= last["seq"]], self._secrets),
            )

    def _told(self, event: EventFields) -> _ToldEvent:
        moment = self._moment(epoch_ms(event["time"]))
        began = self._moment(epoch_ms((self.started or self._events[0])["time"]))
        shown = moment[11:19] if (moment[:10], moment[19:]) == (began[:10], began[19:]) else moment
        return _ToldEvent(event["seq"], shown, self._story.sentences(event, self._secrets.get(event["seq"])))


def _is_irregular(event: EventFields) -> bool:
    return event["type"] in _IRREGULAR or event.get("result") == "wrong"
