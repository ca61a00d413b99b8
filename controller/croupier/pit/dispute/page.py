"""One round as a page that stands alone: no script runs in it, and it fetches nothing."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Final
from xml.etree.ElementTree import Element, tostring
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter

from croupier.games import GAMES
from croupier.games.placards import limit_lines
from croupier.journal.times import epoch_ms
from croupier.messages.events import ROUND_ENDS
from croupier.messages.story import Story
from croupier.money import Limits
from croupier.pit.alarms.table_alarms import OF_STAFF
from croupier.pit.dispute import proof
from croupier.pit.dispute.evidence import Event, Evidence, FromArchive, events_in
from croupier.pit.dispute.felt import Felt, by_seat
from croupier.pit.dispute.markup import Content, Markup
from croupier.words import Words, _, pgettext

OPENING: Final = "<!DOCTYPE html>\n"
RECORDS: Final = '<script type="application/json" id="records">'

_STYLE: Final = Path(__file__).with_name("page.css")
_POLICY: Final = {"http-equiv": "Content-Security-Policy", "content": "default-src 'none'; style-src 'unsafe-inline'"}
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


def draw(evidence: Evidence) -> bytes:
    """The same evidence always gives the same bytes."""
    page, el = _Page(evidence), Markup(evidence.language)
    style = el("style")
    style.text = _STYLE.read_text(encoding="utf-8")
    viewport = {"name": "viewport", "content": "width=device-width"}
    head = el("head", el("meta", charset="utf-8"), Element("meta", _POLICY), Element("meta", viewport))
    head.extend([el("title", page.title), style])
    shown = "\n".join(tostring(part, "unicode", method="html") for part in (head, *page.parts()))
    return f'{OPENING}<html lang="{evidence.language}">{shown}\n{RECORDS}{evidence.text}</script></html>\n'.encode()


class _Page:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._el, self._zone = evidence, Markup(evidence.language), ZoneInfo(evidence.timezone)
        self._events = events_in(evidence)
        self._story = Story.of(self._events, labelled=True)
        journalled = [] if isinstance(evidence, FromArchive) else evidence.records
        self._secrets = {each.seq: each.secret for each in journalled if each.seq and each.secret}
        self._started = next(iter(self._of("round_started")), None)
        self._ended = next(iter(self._of(*ROUND_ENDS)), None)
        self.title = _("Dispute file: table {table}, round {round}", table=evidence.table, round=evidence.round)

    def parts(self) -> Iterator[Element]:
        el = self._el
        yield el("h1", self.title)
        yield from (el("p.notice", each) for each in self._warnings())
        yield el("dl", ((el("dt", name), el("dd", value)) for name, value in self._facts()))
        sections = (
            (_("Disputes and their outcomes"), self._notes()),
            (_("The cards as they lay"), self._cards()),
            (_("Bets and payouts"), self._money()),
            (_("Holds, alarms, corrections and adjustments"), self._irregular()),
            (_("Rules and limits"), self._rules()),
            (_("The round, event by event"), self._told(self._events)),
            (_("The table later gave these events differently"), self._told(events_in(self._evidence, "variant"))),
            (_("What this file proves"), proof.section(el, self._evidence)),
        )
        for title, content in sections:
            if listed := list(content):
                yield el("section", el("h2", title), listed)

    def _of(self, *types: str) -> list[Event]:
        return [event for event in self._events if event["type"] in types]

    def _own(self, kind: str) -> Iterator[tuple[str, Event]]:
        """The pit's records of this kind, each with its time."""
        if isinstance(self._evidence, FromArchive):
            for each in self._evidence.records:
                if each.kind == kind:
                    yield self._moment(each.at_ms), json.loads(each.body)

    def _moment(self, at_ms: int) -> str:
        return datetime.fromtimestamp(at_ms // 1000, self._zone).strftime("%Y-%m-%d %H:%M:%S %Z")

    def _warnings(self) -> Iterator[Words]:
        evidence = self._evidence
        if evidence.simulated:
            yield _("This table is simulated. No real money was played.")
        if not self._ended:
            yield _("These records hold no end of the round, so nothing here is final.")
        if evidence.missing:
            yield _("The archive lacks {missing} events here.", missing=evidence.missing)
        if events_in(evidence, "variant"):
            yield _("The table later gave some events differently. This page follows the first version.")

    def _facts(self) -> Iterator[tuple[Words, Content]]:
        evidence, started, ended = self._evidence, self._started, self._ended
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
        yield _("Fingerprint"), self._el("code", evidence.fingerprint)

    def _notes(self) -> Iterator[Element]:
        el = self._el
        for moment, note in self._own("note"):
            parts = ((_("Dispute"), note["dispute"]), (_("Outcome"), note["outcome"]))
            said = el("dl", ((el("dt", name), el("dd", text)) for name, text in parts if text))
            yield el("div.note", el("small", moment, " · ", note["by"]), said)
        if not isinstance(self._evidence, FromArchive):
            yield el("p", _("Supervisors’ notes are kept in the pit’s archive, and not in the table’s journal."))

    def _felts(self) -> Iterator[tuple[Element | None, Felt]]:
        """A revised round is shown as it was settled, and as it should have been."""
        ended, revisions = self._ended, self._of("round_revised")
        stages: list[tuple[Words | None, Event]] = [(None, ended or self._events[-1])]
        if ended and revisions:
            stages = [(_("As it was settled"), ended), (_("As it was revised"), revisions[-1])]
        for title, last in stages:
            so_far = [each for each in self._events if each["seq"] <= last["seq"]]
            yield self._el("h3", title) if title else None, Felt(self._el, self._story, so_far, self._secrets)

    def _cards(self) -> Iterator[Content]:
        yield ((title, felt.cards()) for title, felt in self._felts())
        key = _("Under each card is its number in the round. One with a broken border was never shown.")
        yield self._el("p", self._el("small", key))

    def _money(self) -> Iterator[Content]:
        felts = list(self._felts())
        yield ((title, felt.money()) for title, felt in felts)
        if self._of("round_voided"):
            yield self._el("p", _("The round was voided, and every stake goes back."))
        if self._ended:
            yield self._el("h3", _("To each player"))
            yield by_seat(self._el, self._story, self._ended.get("payouts", []), self._events)

    def _irregular(self) -> Iterator[Content]:
        el, found = self._el, [e for e in self._events if e["type"] in _IRREGULAR or e.get("result") == "wrong"]
        yield self._told(found) if found else el("p", _("The table recorded none."))
        raised, answered = _("The pit raised an alarm: {alarm}"), _('{by} answered the alarm {alarm}: "{reason}"')
        pits = [(at, raised, body) for at, body in self._own("alarm")]
        for at, told, body in [*pits, *((at, answered, body) for at, body in self._own("acknowledged"))]:
            yield el(
                "p", el("small", at, " · "), told.fill(**body | {"alarm": OF_STAFF.get(body["code"], body["code"])})
            )

    def _rules(self) -> Iterator[Content]:
        el, started = self._el, self._started
        if not started:
            return
        lines: list[Content] = []
        with suppress(LookupError, ValueError):  # another release's game is given by its settings alone
            limits = _LIMITS.validate_python(started["limits"])
            lines += limit_lines(limits, self._story.spec)
            game = GAMES[started["game"]]
            placard = game(game.rules_model.model_validate(started["rules"]), limits).whole_placard()
            lines += placard.rules
            lines += ((title, ((" · ", name, " ", odds) for name, odds in rows)) for title, rows in placard.pay_tables)
        yield el("ul", (el("li", line) for line in lines))
        yield el("p", el("small", el("code", json.dumps(started["rules"], ensure_ascii=False))))

    def _told(self, events: Sequence[Event]) -> Iterator[Element]:
        if events:
            yield self._el.table("events", (_("Event"), _("Time"), None), map(self._row, events))

    def _row(self, event: Event) -> Sequence[Content]:
        moment = self._moment(epoch_ms(event["time"]))
        began = self._moment(epoch_ms((self._started or self._events[0])["time"]))
        sentences = self._story.sentences(event, self._secrets.get(event["seq"]))
        shown = moment[11:19] if (moment[:10], moment[19:]) == (began[:10], began[19:]) else moment
        return event["seq"], shown, [self._el("p", each) for each in sentences]
