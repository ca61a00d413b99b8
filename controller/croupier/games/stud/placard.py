"""Stud poker's rules in force, in a player's words."""

from typing import Final

from croupier.games.stud.calls import KINDS
from croupier.games.stud.edge import bonus_edge, estimated_edge
from croupier.games.stud.hands import Kind
from croupier.games.stud.rules import BonusPays, Rules, raise_table
from croupier.games.terms import PayRow, PayTable, Placard, Review
from croupier.money import odds_text
from croupier.words import Words

# Enumeration gives the player 2.55% at this table when a card may be bought.
_GENEROUS: Final = raise_table(1, 1, 2, 3, 5, 8, 10, 20, 50, 100)


def placard(rules: Rules) -> Placard:
    lines = [
        Words("One deck, shuffled for every round.", "Un jeu, mélangé à chaque coup."),
        Words("Fold, or raise twice the ante.", "Passez, ou relancez du double de la mise."),
        Words("The bank qualifies with ace-king or better.", "La banque se qualifie avec as-roi ou mieux."),
        Words(
            "If the bank does not qualify, the ante wins 1:1 and the raise pushes.",
            "Si la banque n’est pas qualifiée, la mise gagne 1:1 et la relance est rendue.",
        ),
        Words(
            "A better hand wins 1:1 on the ante and the table’s odds on the raise.",
            "Une meilleure main gagne 1:1 sur la mise, et selon le tableau sur la relance.",
        ),
        Words(
            "The bonus is lost on a fold, or to a better bank.",
            "Le bonus est perdu en passant, ou contre une meilleure banque.",
        ),
        Words(
            "After raising, buy one card for one ante. The bonus is then lost.",
            "Après la relance, achetez une carte pour une mise. Le bonus est alors perdu.",
        )
        if rules.buy_card
        else Words("No card may be bought.", "Aucune carte ne peut être achetée."),
    ]
    tables = [
        _pay_table(Words("Raise", "Relance"), rules.raise_pays, Kind.HIGH_CARD),
        _pay_table(Words("Bonus", "Bonus"), rules.bonus_pays, Kind.FLUSH),
    ]
    return Placard(lines, tables)


def review(rules: Rules) -> Review:
    edge = f"{float(bonus_edge(rules.bonus_pays)) * 100:.2f}"
    note = Words(
        f"House edge on the bonus: {edge}%, exactly enumerated, before any maximum payout.",
        f"Avantage de la maison sur le bonus : {edge.replace('.', ',')} %, par dénombrement exact, hors plafond.",
    )
    return Review([note], _warnings(rules))


def _pay_table(title: Words, pays: BonusPays, lowest: Kind) -> PayTable:
    return PayTable(title, [PayRow(KINDS[k], odds_text(pays.odds(k))) for k in reversed(Kind) if k >= lowest])


def _warnings(rules: Rules) -> list[Words]:
    warnings = []
    if rules.buy_card and all(rules.raise_pays.odds(kind) >= _GENEROUS.odds(kind) for kind in Kind):
        warnings.append(
            Words(
                "raise_pays favours the player, by 2.55% or more: straight, flush and full house at 5, 8 and 10 are "
                "too high with buy_card. Lower them to 4, 5 and 7, or set buy_card = false.",
                "raise_pays avantage le joueur, de 2,55 % ou plus : quinte, couleur et full à 5, 8 et 10 paient trop "
                "avec buy_card. Ramenez-les à 4, 5 et 7, ou mettez buy_card = false.",
            )
        )
    elif estimated_edge(rules.raise_pays) < 0:
        warnings.append(
            Words(
                "raise_pays favours the player even with no purchase. Lower it, and measure it with croupier simulate.",
                "raise_pays avantage le joueur même sans achat. Baissez-le, et mesurez-le avec croupier simulate.",
            )
        )
    if bonus_edge(rules.bonus_pays) < 0:
        warnings.append(
            Words(
                "bonus_pays favours the player. Lower it until the house edge is above zero.",
                "bonus_pays avantage le joueur. Baissez-le jusqu’à ce que l’avantage de la maison soit positif.",
            )
        )
    return warnings
