"""What the table says to a baccarat dealer, and of each hand."""

from collections.abc import Sequence

from croupier.cards import Card
from croupier.games.baccarat.round import BaccaratRound, State
from croupier.games.baccarat.rules import total
from croupier.games.terms import PAY, Place, Prompt, Summary, TableCard
from croupier.words import _


def prompt(round_: BaccaratRound) -> Prompt:
    match round_.state:
        case State.DEALING:
            to_the_bank = len(round_.banker) < len(round_.player)
            return Prompt("deal", _("Deal to the bank.") if to_the_bank else _("Deal to the player."))
        case State.FACE_DOWN | State.UNREAD:
            is_the_deal = len(round_.player) == len(round_.banker) == 2
            both, third = _("When both hands are turned, press Reveal."), _("When the card is turned, press Reveal.")
            return Prompt("reveal", both if is_the_deal else third)
        case State.PLAYER_DRAWS:
            return Prompt("draw", _("Draw one card for the player."), _("Card for the player"))
        case State.BANKER_DRAWS:
            stood = len(round_.player) == 2
            call = _("The player stands. Card for the bank") if stood else _("Card for the bank")
            return Prompt("draw", _("Draw one card for the bank."), call)
    player, banker = total(round_.player), total(round_.banker)
    calls = {
        "player": _("The player wins, {player} to {banker}"),
        "banker": _("The bank wins, {banker} to {player}"),
        "tie": _("A tie at {player}"),
    }
    why = _("A natural: no more cards.") if round_.natural else _("The bank stands.")
    text = PAY.text if len(round_.banker) > 2 else why + PAY.text
    return Prompt("pay", text, calls[round_.winner()].fill(player=player, banker=banker))


def worth(shown: Sequence[Card], *, bank: bool) -> Summary:
    return Summary(total([TableCard(card) for card in shown])) if shown else Summary()


def summary(round_: BaccaratRound, hand: Place) -> Summary:
    cards = [card for card in round_.hands[hand.to] if card.place.face_up and card.value]
    if round_.finished and round_.winner() == hand.to:
        return Summary(total(cards), status="wins", label=_("Wins"))
    return Summary(total(cards)) if cards else Summary()
