"""Blackjack's spots, hands, decisions and phases."""

from typing import Final

from croupier.games.spec import (
    DEALING,
    REVEAL,
    SEAT_HAND,
    DecisionSpec,
    GameSpec,
    HandSpec,
    PhaseSpec,
    SignSpec,
    SpotSpec,
    StackSpec,
    StatusSpec,
)
from croupier.words import _, joined, pgettext

_SPLIT: Final = pgettext("stake", "Split")
_DOUBLE: Final = pgettext("stake", "Double")
_INSURANCE: Final = _("Insurance")

_OF_OTHER_BETTORS: Final = (
    SpotSpec("behind", _("Behind"), requires="main", bettor="behind"),
    SpotSpec("behind_2", _("Behind 2"), requires="main", bettor="behind_2"),
    SpotSpec("tip", _("Tip"), requires="main", side=True, bettor="dealer"),
)
_MATCHED: Final = tuple(
    StackSpec(f"{spot.name}_{what}", joined([label, spot.label], " · "), spot.bettor, spot.name, what)
    for spot in _OF_OTHER_BETTORS
    for what, label in (("insurance", _INSURANCE), ("split", _SPLIT), ("double", _DOUBLE))
)

SPEC: Final = GameSpec(
    name="blackjack",
    title=_("Blackjack"),
    spots=(
        SpotSpec("main", _("Bet")),
        SpotSpec("insurance", _INSURANCE, "insurance", requires="main", share=(1, 2), blank=_("Half the bet")),
        SpotSpec("pairs", _("Pairs"), requires="main"),
        SpotSpec("plus_three", _("21+3"), requires="main"),
        *_OF_OTHER_BETTORS,
    ),
    stacks=(StackSpec("split", _SPLIT), StackSpec("double", _DOUBLE), *_MATCHED),
    hands=(SEAT_HAND, HandSpec("dealer", pgettext("hand", "Dealer"))),
    decisions=(
        DecisionSpec("next", _("Insurance closed"), _("Insurance closes"), "Enter", wired=True),
        DecisionSpec("stand", _("Stand"), _("{who} stands"), "Enter", "optional", wired=True, platform=True),
        DecisionSpec(
            "double",
            _("Double"),
            _("{who} doubles"),
            "*",
            "optional",
            _("Full bet"),
            wired=True,
            platform=True,
            noun=_DOUBLE,
            stakes=True,
        ),
        DecisionSpec(
            "split", _("Split"), _("{who} splits"), "/", "optional", wired=True, platform=True, noun=_SPLIT, stakes=True
        ),
        REVEAL,
        # It has no key of its own, since the free one is Reveal's, which a dealer who missed a Stand presses blindly.
        DecisionSpec(
            "surrender",
            _("Surrender"),
            _("{who} surrenders"),
            None,
            "optional",
            wired=True,
            platform=True,
            stakes=True,
            out_of_turn=True,
        ),
        DecisionSpec(
            "even_money",
            _("Even money"),
            _("{who} takes even money"),
            "*",
            "required",
            wired=True,
            platform=True,
            stakes=True,
        ),
    ),
    signs=(
        SignSpec("hole", _("Hole card"), "face_down"),
        SignSpec("turned", _("Hole card, turned"), "turned"),
        SignSpec("hit", _("First hit"), "card", per_seat=True),
        SignSpec("split", _SPLIT, "chips", per_seat=True),
        SignSpec("double", _DOUBLE, "chips", per_seat=True),
    ),
    phases=(
        DEALING,
        PhaseSpec(
            "insurance",
            _("Insurance"),
            next=_("close insurance"),
            hint=_("Put chips on an insurance spot if you like, then press Next on the dealer’s screen."),
        ),
        PhaseSpec("surrender", _("Surrender"), next=_("close surrender")),
        PhaseSpec(
            "playing",
            _("Playing"),
            next=_("stand"),
            hint=_("To hit, draw a card. To stand, double or split, use the dealer’s screen."),
        ),
    ),
    statuses=(StatusSpec("blackjack", "gold"), StatusSpec("bust", "struck"), StatusSpec("surrendered", "dimmed")),
)
