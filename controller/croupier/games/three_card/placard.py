"""Three-card poker's rules in force, in a player's words."""

from croupier.games.placards import review_of_edges
from croupier.games.poker.calls import KINDS
from croupier.games.terms import PayRow, PayTable, Placard, Review
from croupier.games.three_card import edge
from croupier.games.three_card.rules import ORDER, AnteBonusPays, Rules
from croupier.games.three_card.spec import SPEC
from croupier.money import odds_text
from croupier.words import _


def placard(rules: Rules) -> Placard:
    lines = [
        _("One deck, shuffled for every round."),
        _("Fold and lose the ante and pair plus, or bet one more ante to play."),
        _("The bank qualifies with queen high or better."),
        _("If the bank does not qualify, the ante wins 1:1 and the play bet pushes."),
        _("Otherwise a better hand wins 1:1 on both. A straight beats a flush."),
        _("The ante bonus and pair plus pay whatever the bank holds."),
    ]
    return Placard(
        lines, [_pay_table("pair_plus", rules.pair_plus_pays), _pay_table("ante_bonus", rules.ante_bonus_pays)]
    )


def review(rules: Rules) -> Review:
    exact = review_of_edges({"ante": edge.of_ante(rules), "pair_plus": edge.of_pair_plus(rules)}, places=3)
    return exact._replace(notes=[*exact.notes, _("The edge on the ante is for a player who plays Q-6-4 or better.")])


def _pay_table(bet: str, pays: AnteBonusPays) -> PayTable:
    rows = [PayRow(KINDS[kind], odds_text(odds)) for kind in reversed(ORDER) if (odds := pays.odds(kind))]
    return PayTable(SPEC.bet_labels[bet], rows)
