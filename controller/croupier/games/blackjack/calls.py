"""What the table says to a blackjack dealer."""

from typing import Final

from croupier.games.blackjack.rules import Hand, Total, is_natural, total
from croupier.games.terms import PAY, Dealt, Place, Prompt, Refusal, Summary, not_allowed
from croupier.words import Words

BLACKJACK: Final = Words("Blackjack", "Blackjack")
BUST: Final = Words("Bust", "De trop")
A_DOUBLE: Final = Words("A double", "Un double")
INSURANCE: Final = Words("Insurance", "L’assurance")
THIS_BET: Final = Words("This bet", "Cette mise")

INSURANCE_OPEN: Final = Prompt(
    "insurance",
    Words("Take insurance bets, then press Next.", "Prenez les assurances, puis appuyez sur Suivant."),
    Words("Insurance open", "Assurance ouverte"),
)
TURN_HOLE_CARD: Final = Prompt(
    "reveal", Words("Turn your card and press Reveal.", "Retournez votre carte et appuyez sur Dévoiler.")
)
PEEKED_BLACKJACK: Final = TURN_HOLE_CARD._replace(call=BLACKJACK)
DEALERS_TURN: Final = Prompt("reveal", Words("Press Reveal before you draw.", "Appuyez sur Dévoiler avant de tirer."))

DOUBLE_ON_TWO: Final = not_allowed(
    "A hand doubles on its first two cards only. Draw a card or stand.",
    "On ne double que sur ses deux premières cartes. Tirez une carte ou restez.",
)
NO_DOUBLE_ON_ACES: Final = not_allowed(
    "Split aces do not double. Split again or stand.", "Les as séparés ne doublent pas. Séparez encore ou restez."
)
NO_DOUBLE_AFTER_SPLIT: Final = not_allowed(
    "This table allows no double after a split. Draw a card or stand.",
    "Cette table ne permet pas de doubler après une séparation. Tirez une carte ou restez.",
)
SPLIT_A_PAIR: Final = not_allowed(
    "Only two first cards of equal value split. Draw a card or stand.",
    "Seules deux premières cartes de même valeur se séparent. Tirez une carte ou restez.",
)
NO_HIT_TO_MOVE: Final = not_allowed(
    "Only a hit that was just drawn can move. Take back any key since, or call the supervisor.",
    "Seule une carte qui vient d’être demandée se déplace. Annulez toute touche depuis, ou appelez le superviseur.",
)
NO_NEXT_HAND: Final = not_allowed(
    "No later hand can take this card. Call the supervisor.",
    "Aucune main suivante ne peut prendre cette carte. Appelez le superviseur.",
)


def no_more_hands(most: int) -> Refusal:
    return not_allowed(
        f"This seat has as many hands as the table allows ({most}). Draw a card or stand.",
        f"Cette place a autant de mains que la table le permet ({most}). Tirez une carte ou restez.",
    )


def deal(place: Place) -> Prompt:
    if place.seat is not None:
        text = Words(f"Deal to seat {place.seat}.", f"Servez la place {place.seat}.")
    elif place.face_up:
        text = Words("Deal your own card, face up.", "Servez-vous une carte, face visible.")
    else:
        text = Words("Deal your own card, face down.", "Servez-vous une carte, face cachée.")
    return Prompt("deal", text, seat=place.seat, hand=place.hand)


def _points(hand: Total) -> Words:
    text = f"{hand.points - 10}/{hand.points}" if hand.soft and hand.points < 21 else str(hand.points)
    return Words(text, text)


def play(hand: Hand) -> Prompt:
    who = Words(f"Seat {hand.seat}", f"Place {hand.seat}")
    if hand.split:
        who = Words(f"{who.en}, hand {hand.number}", f"{who.fr}, main {hand.number}")
    if hand.owed_a_card:
        text = Words(f"{who.en}: draw one card.", f"{who.fr} : tirez une carte.")
        return Prompt("draw", text, seat=hand.seat, hand=hand.number)
    if hand.split_ace:
        text = Words(f"{who.en}: split or stand?", f"{who.fr} : sépare ou reste ?")
    else:
        text = Words(f"{who.en}: card or stand?", f"{who.fr} : carte ou reste ?")
    return Prompt("decide", text, _points(hand.total), hand.seat, hand.number)


def leave_stakes(prompt: Prompt, seats: list[int]) -> Prompt:
    named = ", ".join(map(str, seats))
    reminder = Words(
        f"Leave split and double stakes on seat {named}.", f"Laissez les mises séparées et doublées, place {named}."
    )
    return prompt._replace(text=prompt.text + reminder)


def draw(hand: Total) -> Prompt:
    return Prompt("dealer_draws", Words("Draw a card for yourself.", "Tirez une carte pour la banque."), _points(hand))


def pay(dealer: Summary) -> Prompt:
    call = Words(f"Dealer has {dealer.total}", f"{dealer.total} à la banque") if dealer.total else None
    return PAY._replace(call=dealer.label or call)


def dealer_summary(face_up: list[Dealt]) -> Summary:
    if not face_up:
        return Summary()
    points, soft = total(face_up)
    if is_natural(face_up):
        return Summary(points, soft, "blackjack", BLACKJACK)
    return Summary(points, soft, "bust", BUST) if points > 21 else Summary(points, soft)


def hand_summary(hand: Hand, *, done: bool) -> Summary:
    points, soft = hand.total
    if hand.blackjack:
        return Summary(points, soft, "blackjack", BLACKJACK)
    if hand.bust:
        return Summary(points, soft, "bust", BUST)
    if hand.double is not None:
        return Summary(points, soft, "doubled", Words("Doubled", "Doublé"))
    return Summary(points, soft, "stood", Words("Stands", "Reste")) if done else Summary(points or None, soft)
