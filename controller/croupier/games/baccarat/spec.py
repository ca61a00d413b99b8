"""Baccarat's spots, hands and phases. Only a table that deals face down has the reveal."""

from typing import Final

from croupier.games.spec import DEALING, REVEAL, GameSpec, HandSpec, PhaseSpec, SpotSpec, StatusSpec
from croupier.words import _, pgettext

_PLAYER: Final = pgettext("baccarat", "Player")
_BANKER: Final = _("Banker")

SPEC: Final = GameSpec(
    name="baccarat",
    title=_("Baccarat"),
    spots=(
        SpotSpec("player", _PLAYER),
        SpotSpec("banker", _BANKER),
        SpotSpec("tie", _("Tie"), side=True),
        SpotSpec("player_pair", _("Player pair"), side=True),
        SpotSpec("banker_pair", _("Banker pair"), side=True),
    ),
    hands=(HandSpec("player", _PLAYER), HandSpec("banker", _BANKER)),
    bank="banker",
    decisions=(REVEAL,),
    phases=(DEALING, PhaseSpec("playing", _("Playing"))),
    statuses=(StatusSpec("wins", "gold"),),
    needs_a_bet=False,
)
