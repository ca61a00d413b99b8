"""Baccarat's rules in force, in a player's words."""

from croupier.games.baccarat.edge import edges
from croupier.games.baccarat.rules import Rules
from croupier.games.baccarat.spec import SPEC
from croupier.games.placards import review_of_edges
from croupier.games.terms import PayRow, PayTable, Placard, Review
from croupier.money import odds_text
from croupier.words import _


def placard(rules: Rules) -> Placard:
    labels, commission = SPEC.bet_labels, rules.commission == "five_percent"
    rows = [
        PayRow(labels["player"], "1:1"),
        PayRow(labels["banker"], "19:20" if commission else "1:1"),
        *[PayRow(_("Banker wins with 6"), "1:2")] * (not commission),
        PayRow(labels["tie"], odds_text(rules.tie_pays)),
        PayRow(_("Pair"), odds_text(rules.pair_pays)),
    ]
    lines = [
        _("{decks} decks. One more round is dealt after the cut card.", decks=rules.decks),
        *[_("The cards are dealt face down.")] * (rules.deal == "face_down"),
        _("The hand nearest to 9 wins. An 8 or a 9 on two cards ends the round."),
        _("The player draws on 0 to 5. The bank draws by the usual table."),
        _("A 5% commission comes off each win on the bank.") if commission else _("No commission is taken."),
        _("On a tie, bets on the player and on the bank push."),
        _("A pair is a hand’s first two cards, of one rank."),
    ]
    return Placard(lines, [PayTable(_("Payouts"), rows)])


def review(rules: Rules) -> Review:
    return review_of_edges(edges(rules), places=4)
