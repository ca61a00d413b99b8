"""What the table says to a stud poker dealer."""

from collections.abc import Sequence
from typing import Final

from croupier.games.stud.hands import Kind, Strength, qualifies
from croupier.games.terms import PAY, Place, Prompt, Refusal, Result, Summary, not_allowed
from croupier.words import Words

KINDS: Final = {
    Kind.HIGH_CARD: Words("High card", "Carte haute"),
    Kind.PAIR: Words("Pair", "Paire"),
    Kind.TWO_PAIR: Words("Two pair", "Double paire"),
    Kind.THREE_OF_A_KIND: Words("Three of a kind", "Brelan"),
    Kind.STRAIGHT: Words("Straight", "Quinte"),
    Kind.FLUSH: Words("Flush", "Couleur"),
    Kind.FULL_HOUSE: Words("Full house", "Full"),
    Kind.FOUR_OF_A_KIND: Words("Four of a kind", "Carré"),
    Kind.STRAIGHT_FLUSH: Words("Straight flush", "Quinte flush"),
    Kind.ROYAL_FLUSH: Words("Royal flush", "Quinte royale"),
}
A_RAISE: Final = Words("A raise, at twice the ante,", "La relance, au double de la mise,")
THIS_ANTE: Final = Words("This ante, at half its raise,", "Cette mise, à la moitié de sa relance,")
FOLDED: Final = Summary(status="folded", label=Words("Fold", "Passe"))
RAISED: Final = Summary(status="raised", label=Words("Raise", "Relance"))

ODD_RAISE: Final = Refusal(
    "bad_amount",
    Words(
        "A raise is exactly twice the ante. Count it again.", "La relance est le double exact de la mise. Recomptez."
    ),
)
NOT_IN_PLAY: Final = not_allowed(
    "That seat has no ante in this round. Choose a seat in play.",
    "Cette place n’a pas misé pour ce coup. Choisissez une place en jeu.",
)
NO_PURCHASE: Final = not_allowed(
    "This table does not sell cards. The player raises or folds.",
    "Cette table ne vend pas de carte. Le joueur relance ou passe.",
)


def _seats(seats: Sequence[int]) -> Words:
    named, s = ", ".join(map(str, seats)), "s" * (len(seats) > 1)
    return Words(f"Seat{s} {named}", f"Place{s} {named}")


def undecided(seats: Sequence[int]) -> Refusal:
    text = Words(
        "{seats}: neither raised nor folded. Key the raise or the fold first.",
        "{seats} : ni relance ni passe. Saisissez d’abord la relance ou la passe.",
    )
    return Refusal("not_allowed", text.fill(seats=_seats(seats)))


def has_bought(seat: int) -> Refusal:
    return not_allowed(
        f"Seat {seat} has bought its one card, and plays to the end.",
        f"La place {seat} a acheté sa seule carte et joue jusqu’au bout.",
    )


def has_folded(seat: int) -> Refusal:
    return not_allowed(
        f"Seat {seat} has folded already. Go on with the others.", f"La place {seat} a déjà passé. Voyez les autres."
    )


def raise_first(seat: int) -> Refusal:
    return not_allowed(
        f"Seat {seat} must raise before buying a card.", f"La place {seat} doit relancer avant d’acheter une carte."
    )


def not_held(seat: int) -> Refusal:
    return not_allowed(
        f"That is not one of the five cards dealt to seat {seat}. Key the card that it gave up.",
        f"Ce n’est pas une des cinq cartes servies à la place {seat}. Saisissez la carte écartée.",
    )


def deal(place: Place) -> Prompt:
    if place.seat is not None:
        text = Words(f"Deal to seat {place.seat}, face down.", f"Servez la place {place.seat}, face cachée.")
    elif place.face_up:
        text = Words("Deal the bank’s last card, face up.", "Servez la dernière carte de la banque, face visible.")
    else:
        text = Words("Deal to the bank, face down.", "Servez la banque, face cachée.")
    return Prompt("deal", text, seat=place.seat, hand=place.hand)


def decide(waiting: Sequence[int]) -> Prompt:
    if not waiting:
        text = Words("Turn the bank’s cards and press Reveal.", "Retournez la banque et appuyez sur Dévoiler.")
        return Prompt("reveal", text)
    text = Words("{seats}: raise or fold?", "{seats} : relance ou passe ?").fill(seats=_seats(waiting))
    return Prompt("decide", text, seat=waiting[0], hand=1)


def draw_for(seat: int | None) -> Prompt:
    text = Words(f"Seat {seat} buys: draw one card, face up.", f"La place {seat} achète : tirez une carte visible.")
    return Prompt("draw", text, seat=seat, hand=1)


def discard(seat: int) -> Prompt:
    text = Words(f"Key the card that seat {seat} gave up.", f"Saisissez la carte écartée par la place {seat}.")
    return Prompt("discard", text, seat=seat, hand=1)


def pay(results: Sequence[Result], qualified: bool | None) -> Prompt:
    won = {result.bet for result in results if result.outcome == "win"}
    calls = []
    if qualified is False:
        calls.append(Words("The bank does not qualify", "La banque n'est pas qualifiée"))
    elif qualified and not won - {"bonus"}:
        calls.append(Words("Bank wins", "Banque gagne"))
    if "bonus" in won:
        calls.append(Words("Bonus paid", "Bonus payé"))
    call = Words(". ".join(each.en for each in calls), ". ".join(each.fr for each in calls))
    return PAY._replace(call=call) if calls else PAY


def ranked(held: Strength, *, bank: bool) -> Summary:
    if held.kind is Kind.HIGH_CARD and qualifies(held):
        return Summary(status=held.kind.key, label=Words("Ace-king", "As-roi"))
    if held.kind is Kind.HIGH_CARD and bank:
        return Summary(status="not_qualified", label=Words("Not qualified", "Non qualifiée"))
    return Summary(status=held.kind.key, label=KINDS[held.kind])
