"""The cards and the money of a round's file."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final, NamedTuple

from croupier.messages.payload import EventFields
from croupier.messages.story import Story
from croupier.pit.archive.projections.players import BettorAtSeat
from croupier.pit.replay.past_felt import layouts
from croupier.words import Words, _, joined, pgettext, verbatim

_OUTCOMES: Final = {"win": _("wins"), "lose": _("loses"), "push": _("pushes")}
_SOURCES: Final = {"chips": _("read from the chips"), "carried": _("carried from the last round")}
_REMARKS: Final = {
    "rounding": _("Rounding: {amount}"),
    "capped": _("Over the maximum payout: {amount}"),
    "cage": _("Jackpot, paid by the cage: {amount}"),
}
_NO_LAYOUT: Final = {"shared": [], "hands": [], "aside": [], "burnt": [], "unsure": False}


class ShownCard(NamedTuple):
    n: int
    face: Words | str
    looks: str  # Its CSS classes.


class ShownHand(NamedTuple):
    title: Words
    worth: Words | int | None
    cards: list[ShownCard]


class ShownStack(NamedTuple):
    who: Words
    bet: Words
    giver: Words | str | None
    stake: Words
    outcome: Words | str = "–"
    net: Words | str = "–"
    remarks: Sequence[Words] = ()


class ShownFelt:
    """The cards and stakes as they lay after these events.

    `secrets` are the journal's face-down cards, by the `seq` of their events.
    """

    def __init__(self, story: Story, events: Sequence[EventFields], secrets: Mapping[int, str]) -> None:
        self._story = story
        self._layout: EventFields = [_NO_LAYOUT, *filter(None, layouts(events, story.spec.name))][-1]
        naming = (each for each in events if each["type"] == "card_drawn" or each.get("change") == "replace")
        self._unseen = {each["n"]: secrets.get(each["seq"]) for each in naming}
        self.unsure: bool = self._layout["unsure"]

    def shared_hands(self) -> list[ShownHand]:
        layout, labels = self._layout, {each.name: each.label for each in self._story.spec.hands}
        shared = [self._hand(self._story.name(to, labels), hand) for to, hand in layout["shared"]]
        apart = ((pgettext("cards", "Set aside"), layout["aside"]), (_("Burnt"), layout["burnt"]))
        return shared + [self._hand(title, {"cards": cards}) for title, cards in apart if cards]

    def seats_hands(self) -> list[ShownHand]:
        return [self._hand(self._story.who(hand), hand) for hand in self._layout["hands"] if hand["cards"]]

    def stacks(self) -> Iterator[ShownStack]:
        story = self._story
        for hand in self._layout["hands"]:
            stakes, paid = {each["bet"]: each for each in hand["stakes"]}, {line["bet"] for line in hand["payouts"]}
            unpaid = [stake | {"stake": stake["amount"]} for bet, stake in stakes.items() if bet not in paid]
            for line in (*hand["payouts"], *unpaid):
                giver = stakes.get(line["bet"], {}).get("by") or _SOURCES.get(line["stake_from"])
                staked = (None if line["stake"] is None else giver, _amount(story, line["stake"]))
                yield ShownStack(story.who(hand), story.bet(line["bet"]), *staked, *self._result(line))

    def _hand(self, title: Words, hand: EventFields) -> ShownHand:
        worth = hand.get("label") if hand.get("total") is None else hand["total"]
        return ShownHand(title, worth, list(map(self._card, hand["cards"])))

    def _card(self, card: EventFields) -> ShownCard:
        value = card["card"] or self._unseen.get(card["n"])
        looks = {"red": value and value[-1] in "HD", "unseen": not card["card"], "given-up": not card["counts"]}
        return ShownCard(card["n"], self._story.cards(value) if value else "?", " ".join(filter(looks.get, looks)))

    def _result(self, line: EventFields) -> tuple[Any, ...]:
        """The outcome, the net and the remarks. A stake that was never settled has none."""
        if "outcome" not in line:
            return ()
        outcome = _OUTCOMES.get(line["outcome"]) or verbatim(line["outcome"])
        remarks = [
            told.fill(amount=self._story.amount(line[name])) for name, told in _REMARKS.items() if line.get(name)
        ]
        spot = self._story.spec.spot.get(line["bet"])
        rows = [row.label for row in (spot.pays if spot else ()) if row.name == line.get("row")]
        told = joined([outcome, verbatim(f"({line['odds']})")], " ") if line["odds"] else outcome
        return told, _amount(self._story, line["net"], signed=True), rows + remarks


def _amount(story: Story, value: int | None, *, signed: bool = False) -> Words:
    return pgettext("amount", "unknown") if value is None else story.amount(value, signed=signed)


def by_bettor(story: Story, settled: Sequence[EventFields], events: Sequence[EventFields]) -> Iterator[Sequence[Words]]:
    """A revision's differences are adjustments, so each is counted once, beside the lines as they were first paid."""
    adjusted = [each for each in events if each["type"] == "round_adjusted"]
    revised = (each for event in events if event["type"] == "round_revised" for each in event["adjustments"])
    moved: list[Any] = [*adjusted, *(each for each in revised if each["amount"] is None)]
    positions = {BettorAtSeat.of(each) for each in (*settled, *moved)}
    for position in sorted(positions, key=lambda each: (each.seat, each.bettor != "seat", each.bettor)):
        paid = [line["net"] for line in settled if BettorAtSeat.of(line) == position]
        later = [each["amount"] for each in moved if BettorAtSeat.of(each) == position]
        sums = (None if None in amounts else sum(amounts) for amounts in (paid, later, paid + later))
        yield story.seat(position._asdict()), *(_amount(story, each, signed=True) for each in sums)
