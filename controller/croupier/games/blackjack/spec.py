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
from croupier.words import _, pgettext

_SPLIT: Final = pgettext("stake", "Split")
_DOUBLE: Final = pgettext("stake", "Double")

SPEC: Final = GameSpec(
    name="blackjack",
    title=_("Blackjack"),
    spots=(
        SpotSpec("main", _("Bet")),
        SpotSpec("insurance", _("Insurance"), "insurance", requires="main", share=(1, 2), blank=_("Half the bet")),
    ),
    stacks=(StackSpec("split", _SPLIT), StackSpec("double", _DOUBLE)),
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
        ),
        DecisionSpec("split", _("Split"), _("{who} splits"), "/", "optional", wired=True, platform=True, noun=_SPLIT),
        REVEAL,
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
        PhaseSpec(
            "playing",
            _("Playing"),
            next=_("stand"),
            hint=_("To hit, draw a card. To stand, double or split, use the dealer’s screen."),
        ),
    ),
    statuses=(StatusSpec("blackjack", "gold"), StatusSpec("bust", "struck")),
)
