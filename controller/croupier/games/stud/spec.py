"""Stud poker's spots, hands, decisions and phases."""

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
    StatusSpec,
)
from croupier.words import _

SPEC: Final = GameSpec(
    name="stud",
    title=_("Casino stud poker"),
    spots=(
        SpotSpec("ante", _("Ante")),
        SpotSpec("bonus", _("Bonus"), requires="ante"),
        SpotSpec("raise", _("Raise"), "playing", requires="ante", share=(2, 1), declined_by="fold", key="*"),
    ),
    stacks=(StackSpec("purchase", _("Purchase")),),
    hands=(SEAT_HAND, HandSpec("dealer", _("Bank"))),
    decisions=(
        REVEAL,
        DecisionSpec("fold", _("Fold"), _("{who} folds"), "/", "required", platform=True),
        DecisionSpec(
            "buy", _("Buy a card"), _("{who} buys a card"), "+", "required", platform=True, stakes=True, noun=_("Buy")
        ),
        DecisionSpec(
            "discard",
            _("Discard"),
            _("{who} gives up a card"),
            "+",
            "required",
            card=_("Which card did seat {seat} give up?"),
            among=5,
        ),
    ),
    phases=(
        DEALING,
        PhaseSpec(
            "playing",
            _("Playing"),
            asks=_("Raise or fold?"),
            hint=_("Put chips on Raise, or lift the ante to fold. No screen ever sees a face-down card."),
        ),
    ),
    statuses=(StatusSpec("folded", "dimmed"),),
)
