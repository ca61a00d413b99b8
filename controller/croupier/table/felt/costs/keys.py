"""A key can be missed, or pressed once too often."""

from typing import Final

from croupier.table.felt.evidence import Key

MISSED: Final = 20
_STRAY: Final = 20


def stray(key: Key, *, round_is_over: bool) -> int:
    """Of a press that stood for no decision. A dealer who has paid and goes on to the next round makes such presses."""
    return 0 if round_is_over and not key.taken else _STRAY
