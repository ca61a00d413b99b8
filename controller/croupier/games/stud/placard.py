"""Stud poker's rules in force, in a player's words."""

from typing import Final

from croupier.games.poker.calls import KINDS
from croupier.games.poker.hands import HandKind
from croupier.games.stud.edge import bonus_edge, estimated_edge
from croupier.games.stud.rules import BonusPays, Rules, raise_table
from croupier.games.terms import PayRow, PayTable, Placard, Review
from croupier.money import odds_text
from croupier.words import Words, _, figure

# Enumeration gives the player 2.55% at this table when a card may be bought.
_GENEROUS: Final = raise_table(1, 1, 2, 3, 5, 8, 10, 20, 50, 100)


def placard(rules: Rules) -> Placard:
    lines = [
        _("One deck, shuffled for every round."),
        _("Fold, or raise twice the ante."),
        _("The bank qualifies with ace-king or better."),
        _("If the bank does not qualify, the ante wins 1:1 and the raise pushes."),
        _("A better hand wins 1:1 on the ante and the table’s odds on the raise."),
        _("The bonus is lost on a fold, or to a better bank."),
        _("After raising, buy one card for one ante. The bonus is then lost.")
        if rules.buy_card
        else _("No card may be bought."),
    ]
    tables = [
        _pay_table(_("Raise"), rules.raise_pays, HandKind.HIGH_CARD),
        _pay_table(_("Bonus"), rules.bonus_pays, HandKind.FLUSH),
    ]
    return Placard(lines, tables)


def review(rules: Rules) -> Review:
    edge = figure(f"{float(bonus_edge(rules.bonus_pays)) * 100:.2f}")
    note = _("House edge on the bonus: {edge}%, exactly enumerated, before any maximum payout.", edge=edge)
    return Review([note], _warnings(rules))


def _pay_table(title: Words, pays: BonusPays, lowest: HandKind) -> PayTable:
    return PayTable(title, [PayRow(KINDS[k], odds_text(pays.odds(k))) for k in reversed(HandKind) if k >= lowest])


def _warnings(rules: Rules) -> list[Words]:
    warnings = []
    if rules.buy_card and all(rules.raise_pays.odds(kind) >= _GENEROUS.odds(kind) for kind in HandKind):
        warnings.append(
            _(
                "raise_pays favours the player, by 2.55% or more: straight, flush and full house at 5, 8 and 10 are "
                "too high with buy_card. Lower them to 4, 5 and 7, or set buy_card = false."
            )
        )
    elif estimated_edge(rules.raise_pays) < 0:
        warnings.append(
            _("raise_pays favours the player even with no purchase. Lower it, and measure it with croupier simulate.")
        )
    if bonus_edge(rules.bonus_pays) < 0:
        warnings.append(_("bonus_pays favours the player. Lower it until the house edge is above zero."))
    return warnings
