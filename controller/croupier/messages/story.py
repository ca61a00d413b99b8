"""Events told in plain English, one line each. It reads only the record, and runs no rule."""

from collections.abc import Mapping
from typing import Any, Final

from croupier.money import major

Fields = Mapping[str, Any]

_DECISIONS: Final = {
    "stand": "stands",
    "double": "doubles",
    "split": "splits",
    "fold": "folds",
    "buy": "buys a card",
}
_SHOE: Final = {
    "cut_card": "The cut card is out",
    "new_shoe": "A new shoe goes in",
    "check_deck": "A read-through of the cards begins",
}


class Story:
    def __init__(self, decimals: int = 2) -> None:
        self._decimals = decimals

    def tell(self, event: Fields, secret: str | None = None) -> list[str]:
        """`secret` is the journal's value of a face-down card, for a reader who may see it."""
        self._decimals = event.get("limits", event).get("decimals", self._decimals)
        teller = getattr(self, f"_tell_{event['type']}", None)
        if teller is None:
            return [] if event["type"] in ("bet_keyed", "table_started") else [f"  {printable(event['type'])}"]
        text = teller({**event, "secret": secret})
        lines = [printable(line) for line in ([text] if isinstance(text, str) else text)]
        return ["", *lines] if event["type"] == "round_started" else [f"  {line}" for line in lines]

    def amount(self, amount: int | None) -> str:
        return "an unknown amount" if amount is None else major(amount, self._decimals)

    def _tell_round_started(self, e: Fields) -> list[str]:
        dealer = f", dealt by {e['dealer']}" if e["dealer"] else ""
        bets = [f"  Seat {bet['seat']} has {self.amount(bet['amount'])} on {bet['spot']}" for bet in e["bets"]]
        return [f"Round {e['round']}{dealer}", *bets]

    def _tell_card_drawn(self, e: Fields) -> str:
        value = e["card"] or (f"{e['secret']} (not shown)" if e["secret"] else "not shown")
        return f"{_numbered(e)} {_place(e)}: {value}"

    def _tell_cards_shown(self, e: Fields) -> list[str]:
        hands: dict[str, list[str]] = {}
        for card in e["cards"]:
            hands.setdefault(_owner(card), []).append(card["card"])
        return [f"{owner.capitalize()} shows {' '.join(cards)}" for owner, cards in hands.items()]

    def _tell_cards_moved(self, e: Fields) -> list[str]:
        return [f"{_numbered(card)} moves {_place(card)}" for card in e["cards"]]

    def _tell_decision_made(self, e: Fields) -> str:
        if e["seat"] is None:
            return "Insurance closes" if e["do"] == "next" else "The dealer reveals"
        for_less = f" for {self.amount(e['amount'])}" if e["amount"] else ""
        return f"{_owner(e).capitalize()} {_DECISIONS.get(e['do'], e['do'])}{for_less}"

    def _tell_payout(self, e: Fields) -> str:
        stack = f"{_owner(e).capitalize()}, {e['bet']}:"
        if e["outcome"] == "win":
            return f"{stack} wins {self.amount(e['net'])} at {e['odds']} [{e['id']}]"
        return f"{stack} {'pushes' if e['outcome'] == 'push' else 'loses ' + self.amount(e['stake'])} [{e['id']}]"

    def _tell_payout_reversed(self, e: Fields) -> str:
        return f"Payout {e['id']} is reversed"

    def _tell_round_settled(self, e: Fields) -> str:
        nets: dict[int, list[int | None]] = {}
        for line in e["payouts"]:
            nets.setdefault(line["seat"], []).append(line["net"])
        seats = [
            f"seat {seat} {'unknown' if None in each else self._signed(sum(filter(None, each)))}"
            for seat, each in nets.items()
        ]
        return f"Settled: {', '.join(seats)} ({e['currency']})"

    def _tell_round_voided(self, e: Fields) -> str:
        return f"Voided{_by(e)}"

    def _tell_round_corrected(self, e: Fields) -> str:
        if e["decision"]:
            what = f"decision {e['decision']}" + (f" before card {e['n']}" if e["n"] else "")
        elif e["spot"]:
            what = f"the {e['spot']} bet of seat {e['seat']}"
        else:
            what = (
                f"a card before card {e['n']}"
                if e["change"] == "insert" and e["n"]
                else f"card {e['n'] or 'at the end'}"
            )
        value = e["card"] or e["secret"] or (self.amount(e["amount"]) if e["amount"] else None)
        return f"Corrected: {e['change']} {what}{f' ({value})' if value else ''},{_by(e)}"

    def _tell_round_adjusted(self, e: Fields) -> str:
        return f"Adjusted: seat {e['seat']} {self._signed(e['amount'])},{_by(e)}"

    def _tell_ruling_made(self, e: Fields) -> str:
        return f"Ruling: {e['remedy']},{_by(e)}"

    def _tell_dealer_intervened(self, e: Fields) -> str:
        details = [f"{name} {e[name]}" for name in ("n", "seat", "spot", "card") if e[name] is not None]
        details += [self.amount(e["amount"])] if e["amount"] else []
        return f"Intervention: {', '.join([e['do'], *details])},{_by(e)}"

    def _tell_play_resumed(self, e: Fields) -> str:
        return f"Resumed{_by(e)}"

    def _tell_read_differed(self, e: Fields) -> str:
        return f"Card {e['n']} was keyed from the felt, and the shoe had read another"

    def _tell_alarm_raised(self, e: Fields) -> str:
        where = f" on seat {e['seat']}" if e["seat"] else f" ({e['device']})" if e["device"] else ""
        return f"ALARM {e['alarm']}: {e['code']}{where}"

    def _tell_alarm_cleared(self, e: Fields) -> str:
        return f"Alarm {e['alarm']} is cleared{_by(e)}"

    def _tell_action_refused(self, e: Fields) -> str:
        return f"Refused: {e['do']} ({e['code']}),{_by(e)}"

    def _tell_shoe_changed(self, e: Fields) -> str:
        return _SHOE.get(e["do"], str(e["do"]))

    def _tell_dealer_changed(self, e: Fields) -> str:
        return f"{e['dealer']} signs on" if e["dealer"] else "The dealer signs off"

    def _tell_deck_checked(self, e: Fields) -> str:
        missing, surplus = (" ".join(e[name]) or "none" for name in ("missing", "surplus"))
        return f"Read {e['read']} of {e['expected']} cards. Missing: {missing}. Surplus: {surplus}"

    def _signed(self, amount: int) -> str:
        return ("+" if amount > 0 else "") + self.amount(amount)


def printable(text: str) -> str:
    """Typed text cannot start a line of its own, or steer a terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def _by(e: Fields) -> str:
    return (f" by {e['by']}" if e["by"] else "") + (f': "{e["reason"]}"' if e.get("reason") else "")


def _numbered(card: Fields) -> str:
    return f"Card {card['n']}" if card["n"] else "A card"


def _owner(card: Fields) -> str:
    if card["seat"] is None:
        return "the dealer"
    return f"seat {card['seat']}" + (f" hand {card['hand']}" if (card["hand"] or 1) > 1 else "")


def _place(card: Fields) -> str:
    return {"burn": "to the burn", "aside": "aside"}.get(card["to"], f"to {_owner(card)}")
