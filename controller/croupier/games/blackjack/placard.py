"""Blackjack's rules in force, in a player's words."""

from fractions import Fraction

from croupier.games.blackjack.rules import Rules
from croupier.games.blackjack.settlement import INSURANCE_PAYS
from croupier.games.terms import PayRow, PayTable, Placard, Review
from croupier.money import odds_text
from croupier.words import Words, _, ngettext


def placard(rules: Rules) -> Placard:
    rows = [
        PayRow(_("Blackjack"), odds_text(rules.blackjack_pays)),
        PayRow(_("Winning hand"), "1:1"),
        PayRow(_("Insurance"), odds_text(INSURANCE_PAYS)),
    ]
    return Placard([_shoe(rules), *_dealer(rules), *_player(rules)], [PayTable(_("Payouts"), rows)])


def _shoe(rules: Rules) -> Words:
    decks = rules.decks
    if rules.shuffle == "each_round":
        return ngettext("{count} deck, shuffled for every round.", "{count} decks, shuffled for every round.", decks)
    return ngettext("{count} deck, shuffled at the cut card.", "{count} decks, shuffled at the cut card.", decks)


def _dealer(rules: Rules) -> list[Words]:
    hole = {
        "none": _("The dealer does not peek at the hole card."),
        "ace": _("The dealer peeks under an ace."),
        "ace_and_ten": _("The dealer peeks under an ace or a ten."),
    }
    takes = {
        "all": _("A dealer blackjack takes every stake."),
        "original": _("A dealer blackjack takes the original bet only."),
    }
    return [
        _("The dealer draws on 16 and on soft 17.")
        if rules.hit_soft_17
        else _("The dealer draws on 16 and stands on all 17s."),
        hole[rules.peek] if rules.hole_card else _("The dealer takes no hole card."),
        takes[rules.dealer_blackjack_takes],
    ]


def _player(rules: Rules) -> list[Words]:
    lines = [_("Double on any first two cards, for up to the bet."), *_splitting(rules)]
    lines.append(_("Insure against an ace for up to half the bet."))
    if rules.assume_stand:
        lines.append(_("Hard 17 and soft 19 or more stand unless you say otherwise."))
    return lines


def _splitting(rules: Rules) -> list[Words]:
    if rules.max_hands == 1:
        return [_("No splitting.")]
    if rules.double_after_split:
        split = _("Split up to {hands} hands, and double after a split.", hands=rules.max_hands)
    else:
        split = _("Split up to {hands} hands, with no double after a split.", hands=rules.max_hands)
    if rules.resplit_aces and rules.max_hands > 2:
        return [split, _("Split aces take one card each, and may split again.")]
    return [split, _("Split aces take one card each, and do not split again.")]


def review(rules: Rules) -> Review:
    # About 4.5% of hands are a winning blackjack, and the house keeps about half a percent at 3:2.
    gain = float(rules.blackjack_pays - Fraction(3, 2)) * 4.5
    warning = _("blackjack_pays {odds} favours the player: it gives back about {gain}% of all bets more than 3:2.")
    return Review([], [] if gain < 0.5 else [warning.fill(odds=odds_text(rules.blackjack_pays), gain=f"{gain:.1f}")])
