"""Blackjack's rules in force, in a player's words."""

from fractions import Fraction

from croupier.games.blackjack.rules import Rules
from croupier.games.blackjack.settlement import INSURANCE_PAYS
from croupier.games.terms import PayRow, PayTable, Placard, Review
from croupier.money import odds_text
from croupier.words import Words


def placard(rules: Rules) -> Placard:
    pays = PayTable(
        Words("Payouts", "Paiements"),
        [
            PayRow(Words("Blackjack", "Blackjack"), odds_text(rules.blackjack_pays)),
            PayRow(Words("Winning hand", "Main gagnante"), "1:1"),
            PayRow(Words("Insurance", "Assurance"), odds_text(INSURANCE_PAYS)),
        ],
    )
    return Placard([_shoe(rules), *_dealer(rules), *_player(rules)], [pays])


def review(rules: Rules) -> Review:
    return Review([], _warnings(rules))


def _shoe(rules: Rules) -> Words:
    s = "s" * (rules.decks > 1)
    decks = Words(f"{rules.decks} deck{s},", f"{rules.decks} jeu{'x' * len(s)},")
    if rules.shuffle == "each_round":
        return decks + Words("shuffled for every round.", f"mélangé{s} à chaque coup.")
    return decks + Words("shuffled at the cut card.", f"mélangé{s} à la carte de coupe.")


def _dealer(rules: Rules) -> list[Words]:
    if rules.hit_soft_17:
        draws = Words("The dealer draws on 16 and on soft 17.", "La banque tire à 16 et à 17 souple.")
    else:
        draws = Words("The dealer draws on 16 and stands on all 17s.", "La banque tire à 16 et reste à tous les 17.")
    hole = {
        "none": Words("The dealer does not peek at the hole card.", "La banque ne regarde pas sa carte cachée."),
        "ace": Words("The dealer peeks under an ace.", "La banque regarde sous un as."),
        "ace_and_ten": Words("The dealer peeks under an ace or a ten.", "La banque regarde sous un as ou un dix."),
    }[rules.peek]
    if not rules.hole_card:
        hole = Words("The dealer takes no hole card.", "La banque ne prend pas de carte cachée.")
    if rules.dealer_blackjack_takes == "all":
        takes = Words("A dealer blackjack takes every stake.", "Un blackjack de la banque prend toutes les mises.")
    else:
        takes = Words(
            "A dealer blackjack takes the original bet only.",
            "Un blackjack de la banque ne prend que la mise initiale.",
        )
    return [draws, hole, takes]


def _player(rules: Rules) -> list[Words]:
    lines = [Words("Double on any first two cards, for up to the bet.", "Doublez sur deux cartes, jusqu’à la mise.")]
    if rules.max_hands == 1:
        lines.append(Words("No splitting.", "Pas de séparation."))
    else:
        split = Words(f"Split up to {rules.max_hands} hands,", f"Séparez jusqu’à {rules.max_hands} mains,")
        if rules.double_after_split:
            lines.append(split + Words("and double after a split.", "et doublez ensuite."))
        else:
            lines.append(split + Words("with no double after a split.", "sans doubler ensuite."))
        aces = Words("Split aces take one card each,", "Les as séparés reçoivent une carte,")
        if rules.resplit_aces and rules.max_hands > 2:
            lines.append(aces + Words("and may split again.", "et peuvent être séparés de nouveau."))
        else:
            lines.append(aces + Words("and do not split again.", "et ne se séparent plus."))
    lines.append(
        Words("Insure against an ace for up to half the bet.", "Assurance contre un as, jusqu’à la demi-mise.")
    )
    if rules.assume_stand:
        lines.append(
            Words(
                "Hard 17 and soft 19 or more stand unless you say otherwise.",
                "Dès 17 dur ou 19 souple, la main reste, sauf avis contraire.",
            )
        )
    return lines


def _warnings(rules: Rules) -> list[Words]:
    # About 4.5% of hands are a winning blackjack, and the house keeps about half a percent at 3:2.
    gain = float(rules.blackjack_pays - Fraction(3, 2)) * 4.5
    if gain < 0.5:
        return []
    odds = odds_text(rules.blackjack_pays)
    return [
        Words(
            f"blackjack_pays {odds} favours the player: it gives back about {gain:.1f}% of all bets more than 3:2.",
            f"blackjack_pays {odds} avantage le joueur : il rend environ {gain:.1f} % des mises de plus que 3:2.",
        )
    ]
