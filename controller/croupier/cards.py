"""Cards in short notation: rank then suit, such as "AS" or "TD"."""

from typing import Final

Card = str

RANKS: Final = "23456789TJQKA"
SUITS: Final = "SHDC"
DECK: Final[tuple[Card, ...]] = tuple(rank + suit for suit in SUITS for rank in RANKS)
