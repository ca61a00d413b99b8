"""Three-card poker's spots, hands, decisions and phases."""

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
from croupier.words import _, pgettext

SPEC: Final = GameSpec(
    name="three_card",
    title=_("Three-card poker"),
    spots=(
        SpotSpec("ante", _("Ante")),
        SpotSpec("pair_plus", _("Pair plus"), side=True),
        SpotSpec(
            "play", pgettext("bet", "Play"), "playing", requires="ante", share=(1, 1), declined_by="fold", key="*"
        ),
    ),
    stacks=(StackSpec("ante_bonus", _("Ante bonus"), has_chips=False),),
    hands=(SEAT_HAND, HandSpec("dealer", _("Bank"))),
    decisions=(REVEAL, DecisionSpec("fold", _("Fold"), _("{who} folds"), "/", "required", platform=True)),
    phases=(
        DEALING,
        PhaseSpec(
            "playing",
            _("Playing"),
            asks=_("Play or fold?"),
            hint=_("Put chips on Play, or lift the ante to fold. No screen ever sees a face-down card."),
        ),
    ),
    statuses=(StatusSpec("folded", "dimmed"),),
)
