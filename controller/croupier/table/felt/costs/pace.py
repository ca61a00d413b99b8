"""A key that should have come before a card comes on its heels, sooner than a player could decide on that card."""

from typing import Final

QUICKEST_HAND_MS: Final = 150  # Whatever comes sooner was sent by a program, and its time says nothing.
_QUICKEST_DECISION_MS: Final = 1000
_SLOW_TO_BE_LATE: Final = 15


def late_key(after_ms: int) -> int:
    """The cost of a late key, which is added to the cost of its absence at the right moment."""
    return 0 if QUICKEST_HAND_MS <= after_ms < _QUICKEST_DECISION_MS else _SLOW_TO_BE_LATE
