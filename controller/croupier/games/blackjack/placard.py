"""Blackjack's rules in force, in a player's words."""

from fractions import Fraction
from typing import Final

from croupier.games.blackjack import side_bets
from croupier.games.blackjack.rules import Rules
from croupier.games.blackjack.settlement import INSURANCE_PAYS
from croupier.games.blackjack.spec import SPEC
from croupier.games.placards import review_of_edges
from croupier.games.terms import PayRow, PayTable, Placard, Review
from croupier.money import odds_text
from croupier.words import Words, _, ngettext

_KINDS: Final = {
    "perfect": _("Perfect pair"),
    "coloured": _("Coloured pair"),
    "mixed": _("Mixed pair"),
    "suited_three": _("Suited three"),
    "straight_flush": _("Straight flush"),
    "three_of_a_kind": _("Three of a kind"),
    "straight": _("Straight"),
    "flush": _("Flush"),
}


def placard(rules: Rules) -> Placard:
    rows = [
        PayRow(_("Blackjack"), odds_text(rules.blackjack_pays)),
        PayRow(_("Winning hand"), "1:1"),
        PayRow(_("Insurance"), odds_text(INSURANCE_PAYS)),
    ]
    return Placard(
        [_shoe(rules), *_dealer(rules), *_player(rules), *_options(rules)],
        [PayTable(_("Payouts"), rows), *_side_bets(rules)],
    )


def _side_bets(rules: Rules) -> list[PayTable]:
    return [
        PayTable(SPEC.bet_labels[name], [PayRow(_KINDS[kind], odds_text(odds)) for kind, odds in pays])
        for name, pays in rules.side_pays().items()
    ]


def _options(rules: Rules) -> list[Words]:
    lines = [
        (rules.surrender == "late", _("Surrender two first cards for half the bet, unless the dealer has blackjack.")),
        (rules.surrender == "early", _("Surrender two first cards for half the bet, whatever the dealer has.")),
        (
            rules.surrender == "not_against_ace",
            _("Surrender two first cards for half the bet, but not against an ace."),
        ),
        (rules.behind == 1, _("One player may bet behind each seat. The limits hold for each bettor.")),
        (rules.behind == 2, _("Two players may bet behind each seat. The limits hold for each bettor.")),
        (rules.dealer_bets, _("A bet for the dealer has no minimum.")),
        (
            bool(rules.behind or rules.dealer_bets),
            _("The seat’s player decides. Other bets on the hand may follow insurance, a double or a split."),
        ),
        (rules.even_money, _("Against an ace, a blackjack may take even money.")),
        ("pairs" in rules.side_bets, _("Pairs wins if your first two cards are of one rank.")),
        ("plus_three" in rules.side_bets, _("21+3 is paid on your first two cards and the dealer’s up card.")),
        (rules.burn_on_relief, _("A card is burnt when the dealer changes.")),
        (rules.cut_card_first == "deal", _("A round that the cut card precedes is still dealt.")),
    ]
    return [line for in_force, line in lines if in_force]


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
    some = _("Double on a hard {totals}, for up to the bet.", totals=rules.double_on)
    lines = [_("Double on any first two cards, for up to the bet.") if rules.double_on == "any" else some]
    lines += _splitting(rules)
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
    edges = {name: side_bets.edge(pays, rules.decks) for name, pays in rules.side_pays().items()}
    notes, warnings = review_of_edges(edges, places=3)
    return Review(notes, _blackjack_pays(rules) + warnings)


def _blackjack_pays(rules: Rules) -> list[Words]:
    # About 4.5% of hands are a winning blackjack, and the house keeps about half a percent at 3:2.
    gain = float(rules.blackjack_pays - Fraction(3, 2)) * 4.5
    warning = _("blackjack_pays {odds} favours the player: it gives back about {gain}% of all bets more than 3:2.")
    return [] if gain < 0.5 else [warning.fill(odds=odds_text(rules.blackjack_pays), gain=f"{gain:.1f}")]
