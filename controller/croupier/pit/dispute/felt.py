"""The cards and the money of a round's file."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final
from xml.etree.ElementTree import Element

from croupier.messages.story import Story
from croupier.pit.dispute.evidence import Event
from croupier.pit.dispute.markup import Content, Markup
from croupier.pit.replay.hands import Fields
from croupier.pit.replay.past_felt import layouts
from croupier.words import Words, _, pgettext

_OUTCOMES: Final = {"win": _("wins"), "lose": _("loses"), "push": _("pushes")}
_SOURCES: Final = {"chips": _("read from the chips"), "carried": _("carried from the last round")}
_NO_LAYOUT: Final = {"shared": [], "hands": [], "aside": [], "burnt": [], "unsure": False}


class Felt:
    """As it was after these events. `secrets` are the journal's face-down cards, by the `seq` of their events."""

    def __init__(self, el: Markup, story: Story, events: Sequence[Event], secrets: Mapping[int, str]) -> None:
        self._el, self._story = el, story
        self._layout: Fields = [_NO_LAYOUT, *filter(None, layouts(events, story.spec.name))][-1]
        naming = (each for each in events if each["type"] == "card_drawn" or each.get("change") == "replace")
        self._unseen = {each["n"]: secrets.get(each["seq"]) for each in naming}
        self.lines: list[Fields] = [line for hand in self._layout["hands"] for line in hand["payouts"]]

    def cards(self) -> Iterator[Element]:
        el, layout, story = self._el, self._layout, self._story
        labels = {each.name: each.label for each in story.spec.hands}
        shared = [self._hand(story.name(to, labels), hand) for to, hand in layout["shared"]]
        apart = ((pgettext("cards", "Set aside"), layout["aside"]), (_("Burnt"), layout["burnt"]))
        yield el("div.hands", shared, (self._hand(title, {"cards": cards}) for title, cards in apart if cards))
        yield el("div.hands", (self._hand(story.who(hand), hand) for hand in layout["hands"] if hand["cards"]))
        if layout["unsure"]:
            yield el("p.notice", _("The round was being corrected, so the cards may have lain otherwise."))

    def money(self) -> Element:
        heads = (_("Seat"), _("Bet"), _("Amount given by"), _("Outcome"), _("Stake"), _("To the player"))
        return self._el.table("money", heads, (row for hand in self._layout["hands"] for row in self._stacks(hand)))

    def _hand(self, title: Words, hand: Fields) -> Element:
        el, worth = self._el, hand.get("label") if hand.get("total") is None else hand["total"]
        cards = el("div.cards", (el("span", self._card(each), el("small", each["n"])) for each in hand["cards"]))
        return el("div.hand", title, None if worth is None else (" · ", el("b", worth)), cards)

    def _card(self, card: Fields) -> Element:
        value = card["card"] or self._unseen.get(card["n"])
        looks = {"red": value and value[-1] in "HD", "unseen": not card["card"], "given-up": not card["counts"]}
        return self._el(f"b.{' '.join(filter(looks.get, looks))}", self._story.cards(value) if value else "?")

    def _stacks(self, hand: Fields) -> Iterator[Sequence[Content]]:
        story, stakes = self._story, {stake["bet"]: stake for stake in hand["stakes"]}
        paid = {line["bet"] for line in hand["payouts"]}
        unpaid = [stake | {"stake": stake["amount"]} for bet, stake in stakes.items() if bet not in paid]
        for line in (*hand["payouts"], *unpaid):
            giver = stakes.get(line["bet"], {}).get("by") or _SOURCES.get(line["stake_from"])
            yield (
                story.who(hand),
                story.bet(line["bet"]),
                None if line["stake"] is None else giver,
                self._outcome(line) if "outcome" in line else "–",
                amount(story, line["stake"]),
                amount(story, line["net"], signed=True) if "outcome" in line else "–",
            )

    def _outcome(self, line: Fields) -> Iterator[Content]:
        yield _OUTCOMES.get(line["outcome"], line["outcome"])
        yield line["odds"] and f" ({line['odds']})"
        for name, told in (("rounding", _("Rounding: {amount}")), ("capped", _("Over the maximum payout: {amount}"))):
            if line.get(name):
                yield self._el("br"), self._el("small", told.fill(amount=self._story.amount(line[name])))


def amount(story: Story, value: int | None, *, signed: bool = False) -> Words:
    return pgettext("amount", "unknown") if value is None else story.amount(value, signed=signed)


def by_seat(el: Markup, story: Story, settled: Sequence[Fields], events: Sequence[Event]) -> Element:
    """A revision's differences are adjustments, so each is counted once, beside the lines as they were first paid."""
    adjusted = [each for each in events if each["type"] == "round_adjusted"]
    revised = (each for event in events if event["type"] == "round_revised" for each in event["adjustments"])
    moved: list[Any] = [*adjusted, *(each for each in revised if each["amount"] is None)]
    rows = []
    for seat in sorted({each["seat"] for each in (*settled, *moved)}):
        paid = [line["net"] for line in settled if line["seat"] == seat]
        later = [each["amount"] for each in moved if each["seat"] == seat]
        sums = (None if None in amounts else sum(amounts) for amounts in (paid, later, paid + later))
        rows.append((seat, *(amount(story, each, signed=True) for each in sums)))
    return el.table("seats", (_("Seat"), _("At the round’s end"), _("Adjustments"), _("In all")), rows)
