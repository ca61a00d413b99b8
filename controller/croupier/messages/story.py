"""Events told in sentences, for the command line and the pit. It reads only the record, and runs no rule."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Final, Self

from pydantic import ValidationError

from croupier.games import GAMES
from croupier.games.house_rules import HouseRules, with_keyed_bets
from croupier.games.spec import GameSpec
from croupier.messages.code_names import CODE_NAMES
from croupier.messages.payload import EventFields
from croupier.money import major
from croupier.words import Words, _, figure, joined, pgettext, verbatim

# The selector after each suit keeps it from being drawn as an emoji.
_PIPS: Final = str.maketrans({"T": "10", "S": "♠\ufe0e", "H": "♥\ufe0e", "D": "♦\ufe0e", "C": "♣\ufe0e"})


def spec_of(game: str, rules: EventFields | None = None) -> GameSpec:
    """The game's widest spec, with these rules' keyed bets. What this release does not know is shown by its name."""
    spec = GAMES[game].widest_spec() if game in GAMES else GameSpec(game, verbatim(game), (), (), (), ())
    if not isinstance(rules, Mapping) or not rules.get("keyed_bets"):
        return spec
    try:
        return with_keyed_bets(spec, HouseRules(keyed_bets=rules["keyed_bets"]).keyed_bets)
    except ValidationError:
        return spec


class Story:
    """Codes are told as the record has them, for an auditor to search. If `labelled`, they get their everyday names."""

    def __init__(self, *, labelled: bool = False) -> None:
        self._labelled = labelled
        self.spec, self.currency, self.decimals = spec_of(""), "", 2

    @classmethod
    def of(cls, events: Sequence[EventFields], *, labelled: bool = False) -> Self:
        """Makes one round's story. It reads ahead, since bets are keyed before the game and the currency are named."""
        story = cls(labelled=labelled)
        for event in reversed(events):
            story.learn(event)
        return story

    def learn(self, event: EventFields) -> None:
        """The game and the currency, which few events give."""
        if event["type"] == "round_started" and isinstance(event.get("game"), str):
            self.spec = spec_of(event["game"], event.get("rules"))
        match event.get("limits", event):
            case {"currency": str(currency), "decimals": int(decimals)} if 0 <= decimals <= 8:
                self.currency, self.decimals = currency, decimals

    def sentences(self, event: EventFields, secret: str | None = None) -> list[Words]:
        """`secret` is the journal's value of a face-down card, for a reader who may see it."""
        self.learn(event)
        try:
            told = _TELLERS[event["type"]](self, {**event, "secret": secret})
        except (LookupError, TypeError, AttributeError):  # An archive may hold another release's events.
            told = verbatim(event["type"])
        return [told] if isinstance(told, Words) else told

    def tell(self, event: EventFields, secret: str | None = None) -> list[str]:
        """English lines for a terminal."""
        if event["type"] == "table_started":
            return []
        lines = [f"  {printable(sentence.en)}" for sentence in self.sentences(event, secret)]
        return ["", lines[0].lstrip(), *lines[1:]] if event["type"] == "round_started" else lines

    def name(self, code: str, labels: Mapping[str, Words] = CODE_NAMES) -> Words:
        return labels[code] if self._labelled and code in labels else verbatim(code)

    def bet(self, code: str) -> Words:
        return self.name(code, self.spec.bet_labels)

    def seat(self, e: EventFields) -> Words:
        """The seat's number, and which of its bettors if that is not its own player."""
        bettor: Any = e.get("bettor") or "seat"
        spot = self.spec.other_bettors.get(bettor) or str(bettor)
        return (
            verbatim(str(e["seat"])) if spot == "seat" else _("{what} ({value})", what=e["seat"], value=self.bet(spot))
        )

    def action(self, code: str) -> Words:
        return self.name(code, CODE_NAMES | {each.name: each.label for each in self.spec.decisions})

    def cards(self, *codes: str) -> Words:
        return verbatim(" ".join(codes).translate(_PIPS if self._labelled else {}))

    def amount(self, amount: int | None, *, signed: bool = False) -> Words:
        if amount is None:
            return _("an unknown amount")
        return figure(("+" if signed and amount > 0 else "") + major(amount, self.decimals))

    def hand(self, e: EventFields) -> Words:
        if e["seat"] is None:
            label = self.name(e.get("to", self.spec.bank), {each.name: each.label for each in self.spec.hands})
            return pgettext("hand", "the {hand}").fill(hand=Words(label.en.lower(), label.fr))
        several = (e["hand"] or 1) > 1
        return (_("seat {seat} hand {hand}") if several else pgettext("hand", "seat {seat}")).fill(**e)

    def who(self, e: EventFields) -> Words:
        """The hand, to begin a sentence."""
        hand = self.hand(e)
        return Words(hand.en.capitalize(), hand.fr)

    def place(self, card: EventFields) -> Words:
        off_the_hands = {"burn": _("to the burn"), "aside": _("aside")}
        return off_the_hands.get(card["to"]) or _("to {hand}", hand=self.hand(card))


def printable(text: str) -> str:
    """Typed text cannot start a line of its own, or steer a terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def _by(what: Words, e: EventFields, *, comma: bool = True) -> Words:
    if e["by"]:
        what = (_("{what}, by {by}") if comma else _("{what} by {by}")).fill(what=what, by=e["by"])
    return _('{what}: "{reason}"', what=what, reason=e["reason"]) if e.get("reason") else what


def _numbered(card: EventFields) -> Words:
    return _("Card {n}", n=card["n"]) if card["n"] else _("A card")


def _details(s: Story, first: Words, e: EventFields) -> Words:
    details = [
        e.get("n") and _("card {n}", n=e["n"]),
        e["seat"] and pgettext("detail", "seat {seat}").fill(seat=e["seat"]),
        e["spot"] and _("spot {spot}", spot=s.bet(e["spot"])),
        e.get("card") and _("card {n}", n=s.cards(e["card"])),
        e["amount"] and s.amount(e["amount"]),
    ]
    return joined([first, *filter(None, details)], ", ")


def _round_started(s: Story, e: EventFields) -> list[Words]:
    title = _("Round {round}, dealt by {dealer}") if e["dealer"] else _("Round {round}")
    has = _("Seat {seat} has {amount} on {spot}")
    bets = [has.fill(seat=bet["seat"], amount=s.amount(bet["amount"]), spot=s.bet(bet["spot"])) for bet in e["bets"]]
    return [title.fill(**e), *bets]


def _card_drawn(s: Story, e: EventFields) -> Words:
    hidden = _("{card} (not shown)", card=s.cards(e["secret"])) if e["secret"] else _("not shown")
    value = s.cards(e["card"]) if e["card"] else hidden
    return _("{card} {place}: {value}", card=_numbered(e), place=s.place(e), value=value)


def _cards_shown(s: Story, e: EventFields) -> list[Words]:
    hands: dict[Words, list[str]] = {}
    for card in e["cards"]:
        hands.setdefault(s.who(card), []).append(card["card"])
    return [_("{who} shows {cards}", who=who, cards=s.cards(*cards)) for who, cards in hands.items()]


def _decision_made(s: Story, e: EventFields) -> Words:
    known = s.spec.decision.get(e["do"])
    told = known.told.fill(who=s.who(e)) if known else s.who(e) + verbatim(e["do"])
    return _("{decision} for {amount}", decision=told, amount=s.amount(e["amount"])) if e["amount"] else told


def _payout(s: Story, e: EventFields) -> Words:
    told = {
        "win": _("{who}, {bet}: wins {net} at {odds} [{id}]"),
        "lose": _("{who}, {bet}: loses {stake} [{id}]"),
        "push": _("{who}, {bet}: pushes [{id}]"),
    }.get(e["outcome"], _("{who}, {bet}: {outcome} [{id}]"))
    if e["outcome"] == "lose" and e["odds"]:
        told = _("{who}, {bet}: loses {lost}, which is {odds} of the stake [{id}]")
    if e.get("cage"):
        told = _("{who}, {bet}: wins a jackpot of {net}, which the cage pays [{id}]")
    amounts = {name: s.amount(e[name]) for name in ("net", "stake")} | {"lost": s.amount(e["net"] and -e["net"])}
    return told.fill(who=s.who(e), bet=s.bet(e["bet"]), odds=e["odds"], outcome=e["outcome"], id=e["id"], **amounts)


def _bet_followed(s: Story, e: EventFields) -> Words:
    told = _("{who}, {bet}: follows for {amount}") if e["made"] else _("{who}, {bet}: no longer follows")
    return _by(told.fill(who=s.who(e), bet=s.bet(e["bet"]), amount=s.amount(e["amount"])), e)


def _win_keyed(s: Story, e: EventFields) -> Words:
    told = _("Seat {seat}, {spot}: keyed as {row}") if e["row"] else _("Seat {seat}, {spot}: the win is taken back")
    return _by(told.fill(seat=e["seat"], spot=s.bet(e["spot"]), row=e["row"]), e)


def _payment_checked(s: Story, e: EventFields) -> Words:
    told = {
        "right": _("Seat {seat}, {spot}: rightly paid or collected"),
        "wrong": _("Seat {seat}, {spot}: {seen} was seen for {expected}"),
        "unchecked": _("Seat {seat}, {spot}: the payment was not seen"),
    }[e["result"]]
    return told.fill(seat=e["seat"], spot=s.bet(e["spot"]), seen=s.amount(e["seen"]), expected=s.amount(e["expected"]))


def _round_settled(s: Story, e: EventFields) -> Words:
    nets: dict[Words, int | None] = {}
    for line in e["payouts"]:
        so_far = nets.get(s.seat(line), 0)
        nets[s.seat(line)] = None if None in (so_far, line["net"]) else so_far + line["net"]
    unknown = pgettext("amount", "unknown")
    said = {seat: unknown if net is None else s.amount(net, signed=True) for seat, net in nets.items()}
    seats = [_("seat {seat} {net}", seat=seat, net=net) for seat, net in said.items()]
    return _("Settled: {seats} ({currency})", seats=joined(seats, ", "), currency=e["currency"])


def _round_corrected(s: Story, e: EventFields) -> Words:
    if e["decision"]:
        what = _("decision {decision} before card {n}") if e["n"] else _("decision {decision}")
        what = what.fill(decision=s.action(e["decision"]), n=e["n"])
    elif e["spot"]:
        what = _("the {spot} bet of seat {seat}", spot=s.bet(e["spot"]), seat=e["seat"])
    elif e["change"] == "move":
        what = (_("card {n} before card {before}") if e["before"] else _("card {n} to the end")).fill(**e)
    elif e["n"]:
        what = (_("a card before card {n}") if e["change"] == "insert" else _("card {n}")).fill(n=e["n"])
    else:
        what = _("card at the end")
    if (card := e["card"] or e["secret"]) or e["amount"]:
        what = _("{what} ({value})", what=what, value=s.cards(card) if card else s.amount(e["amount"]))
    return _by(_("Corrected: {change} {what}", change=s.name(e["change"]), what=what), e)


def _ruling_made(s: Story, e: EventFields) -> Words:
    told = _("Ruling: {remedy}", remedy=s.name(e["remedy"]))
    seat = e.get("seat") and pgettext("detail", "seat {seat}").fill(seat=e["seat"])
    return _by(joined([told, seat], ", ") if seat else told, e)


def _question_answered(_story: Story, e: EventFields) -> Words:
    if e["adds_stake"]:
        return _by(_("Answer: the record lacked a stake"), e)
    return _by(_("Answer: the record was wrong") if e["changed"] else _("Answer: the record was right"), e)


def _changed_setting(change: EventFields) -> Words:
    old, new = (json.dumps(change[name], ensure_ascii=False) for name in ("old", "new"))
    return _("Setting {key} changes from {old} to {new}", key=change["key"], old=old, new=new)


def _alarm_raised(s: Story, e: EventFields) -> Words:
    told = _("ALARM {alarm}: {code}", alarm=e["alarm"], code=s.name(e["code"]))
    if e["seat"]:
        told = _("{alarm} on seat {seat}", alarm=told, seat=e["seat"])
    if e.get("expected") is not None:
        seen, expected = s.amount(e["seen"]), s.amount(e["expected"])
        return _("{alarm}: {seen} was seen for {expected}", alarm=told, seen=seen, expected=expected)
    value = s.amount(e["amount"]) if e.get("amount") else e["device"]
    return _("{what} ({value})", what=told, value=value) if value else told


def _deck_checked(s: Story, e: EventFields) -> Words:
    cards = {name: s.cards(*e[name]) if e[name] else pgettext("cards", "none") for name in ("missing", "surplus")}
    return _("Read {read} of {expected} cards. Missing: {missing}. Surplus: {surplus}").fill(**{**e, **cards})


def _entry(s: Story, what: Words, e: EventFields) -> Words:
    return _by(
        _("Entry {entry}: {what}", entry=e["entry"], what=what.fill(**{**e, "amount": s.amount(e["amount"])})), e
    )


def _opened(s: Story, e: EventFields) -> list[Words]:
    told = [_entry(s, _("opened with {amount}"), e)]
    if e.get("while_closed"):
        told.append(_("Since the last close: {amount}", amount=s.amount(e["while_closed"], signed=True)))
    return told


def _counted(s: Story, what: Words, e: EventFields) -> list[Words]:
    sums = {name: s.amount(e[name], signed=name != "drop") for name in ("drop", "win", "expected", "variance")}
    return [_entry(s, what, e), _("Drop {drop}, win {win}, by the cards {expected}, variance {variance}").fill(**sums)]


def _limits_changed(s: Story, e: EventFields) -> list[Words]:
    told = _("Limits: {least} to {most}", least=s.amount(e["min_bet"]), most=s.amount(e["max_bet"]))
    keeps = _("Seat {seat} keeps its minimum of {least} {currency}.")
    kept = e["seat_minimums"].items()
    return [
        _by(told, e),
        *(keeps.fill(seat=seat, least=s.amount(least), currency=e["currency"]) for seat, least in kept),
    ]


_SHOE: Final = {
    "cut_card": _("The cut card is out"),
    "new_shoe": _("A new shoe goes in"),
    "check_deck": _("A read-through of the cards begins"),
}

_TELLERS: Final[dict[str, Callable[[Story, EventFields], Words | list[Words]]]] = {
    "table_started": lambda s, e: _("The table starts"),
    "round_started": _round_started,
    "bet_keyed": lambda s, e: _by(_details(s, _("Bet keyed") if e["do"] == "bet" else _("Bet cleared"), e), e),
    "card_drawn": _card_drawn,
    "cards_shown": _cards_shown,
    "cards_moved": lambda s, e: [_("{card} moves {place}", card=_numbered(c), place=s.place(c)) for c in e["cards"]],
    "decision_made": _decision_made,
    "bet_followed": _bet_followed,
    "win_keyed": _win_keyed,
    "payout": _payout,
    "payout_reversed": lambda s, e: _("Payout {id} is reversed", id=e["id"]),
    "stack_read": lambda s, e: _(
        "Seat {seat} has {amount} on {spot}", seat=e["seat"], amount=s.amount(e["amount"]), spot=s.bet(e["spot"])
    ),
    "payment_checked": _payment_checked,
    "round_settled": _round_settled,
    "round_voided": lambda s, e: _by(pgettext("round", "Voided"), e, comma=False),
    "round_corrected": _round_corrected,
    "round_revised": lambda s, e: [_by(_("Revised"), e, comma=False), *(_payout(s, line) for line in e["payouts"])],
    "round_adjusted": lambda s, e: _by(
        _("Adjusted: seat {seat} {amount}", seat=s.seat(e), amount=s.amount(e["amount"], signed=True)), e
    ),
    "ruling_made": _ruling_made,
    "table_asked": lambda s, e: _("The table asks how the round went"),
    "question_answered": _question_answered,
    "person_suspended": lambda s, e: _by(_("{person} is suspended").fill(**e), e),
    "person_reinstated": lambda s, e: _by(_("The suspension of {person} is lifted").fill(**e), e),
    "settings_changed": lambda s, e: [_changed_setting(each) for each in e["changes"]],
    "staff_changed": lambda s, e: _("The list of staff is replaced"),
    "dealer_intervened": lambda s, e: _by(_("Intervention: {what}", what=_details(s, s.action(e["do"]), e)), e),
    "play_resumed": lambda s, e: _by(_("Resumed"), e, comma=False),
    "read_differed": lambda s, e: _("Card {n} was keyed from the felt, and the shoe had read another", n=e["n"]),
    "alarm_raised": _alarm_raised,
    "alarm_cleared": lambda s, e: _by(_("Alarm {alarm} is cleared", alarm=e["alarm"]), e, comma=False),
    "action_refused": lambda s, e: _by(_("Refused: {do} ({code})", do=e["do"], code=e["code"]), e),
    "shoe_changed": lambda s, e: _SHOE.get(e["do"], verbatim(e["do"])),
    "dealer_changed": lambda s, e: _("{dealer} signs on").fill(**e) if e["dealer"] else _("The dealer signs off"),
    "deck_checked": _deck_checked,
    "table_opened": _opened,
    "table_counted": lambda s, e: _counted(s, _("counted at {amount}"), e),
    "table_closed": lambda s, e: _counted(s, _("closed with {amount}"), e),
    "tray_filled": lambda s, e: _entry(s, _("fill of {amount}, slip {slip}"), e),
    "tray_credited": lambda s, e: _entry(s, _("credit of {amount}, slip {slip}"), e),
    "bought_in": lambda s, e: _entry(s, _("buy-in of {amount}"), e),
    "entry_amended": lambda s, e: _entry(s, _("entry {amends} should be {amount}"), e),
    "stakes_given": lambda s, e: _entry(s, _("stakes that were unknown at entry {before} came to {amount}"), e),
    "limits_changed": _limits_changed,
    "amount_dropped": lambda s, e: _details(s, _("Amount dropped by the new limits"), e),
    "player_seated": lambda s, e: _by(_("Player {player} takes seat {seat}").fill(**{**e, "seat": s.seat(e)}), e),
    "player_unseated": lambda s, e: _by(_("Player {player} leaves seat {seat}").fill(**{**e, "seat": s.seat(e)}), e),
}
