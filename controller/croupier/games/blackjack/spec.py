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
    SpotSpec,
    StackSpec,
)
from croupier.words import _, pgettext

SPEC: Final = GameSpec(
    name="blackjack",
    title=_("Blackjack"),
    spots=(
        SpotSpec("main", _("Bet")),
        SpotSpec("insurance", _("Insurance"), "insurance", requires="main", share=(1, 2), blank=_("Half the bet")),
    ),
    stacks=(StackSpec("split", pgettext("stake", "Split")), StackSpec("double", pgettext("stake", "Double"))),
    hands=(SEAT_HAND, HandSpec("dealer", pgettext("hand", "Dealer"))),
    decisions=(
        DecisionSpec("next", _("Insurance closed"), _("Insurance closes"), "Enter", wired=True),
        DecisionSpec("stand", _("Stand"), _("{who} stands"), seat="optional", wired=True, platform=True),
        DecisionSpec(
            "double", _("Double"), _("{who} doubles"), "*", "optional", _("Full bet"), wired=True, platform=True
        ),
        DecisionSpec("split", _("Split"), _("{who} splits"), "/", "optional", wired=True, platform=True),
        REVEAL,
    ),
    phases=(
        DEALING,
        PhaseSpec("insurance", _("Insurance"), next=_("close insurance")),
        PhaseSpec("playing", _("Playing"), next=_("stand")),
    ),
)
