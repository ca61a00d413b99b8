"""What an Angel Eye shoe says as baccarat is dealt from it. Like the real one, it plays the game itself."""

from itertools import cycle
from typing import Final

from croupier_drivers.shoes.angeleye import BURN_COUNT, COPIES, KEPT_BACK, RANKS, SUITS, report

_PLAYER: Final = 0x00
_BANKER: Final = 0x10
_BURN: Final = 0x20
_FIRST: Final = 0x40
_NO_READ: Final = 1
_OVERDRAW: Final = 2
_BYTE: Final = {rank + suit: s << 4 | r for r, rank in RANKS.items() for s, suit in SUITS.items()}
# With each of these totals, the banker draws only if the player's third card counts within this range.
_BANKER_DRAWS: Final = {4: (2, 7), 5: (4, 7), 6: (6, 7)}


def _points(card: str) -> int:
    return min(_BYTE[card] & 15, 10) % 10


class AngelEyeReports:
    """Each method gives the bytes to send.

    With `values_later` it behaves like the recorded shoe, which sends its values late and repeats each report.
    """

    def __init__(self, *, values_later: bool = False) -> None:
        self._values_later = values_later
        self._sequence = cycle("123456789")
        self._dealt: dict[int, str] = {}  # These are the cards at each place, in the order in which they were drawn.
        self._burns_left: int | None = 0  # This is None while the shoe's first card is awaited.

    @property
    def is_in_a_round(self) -> bool:
        return bool(self._dealt)

    def start(self, *, new_shoe: bool = False) -> bytes:
        """Starts the shoe, which forgets any round.

        With `new_shoe`, its next card is the first, and says how many are burnt.
        """
        self._sequence, self._dealt = cycle("123456789"), {}
        self._burns_left = None if new_shoe else 0
        return self._copies(report("0", "S"))

    def draw(self, card: str) -> bytes:
        """After a round's last card, the dealer is taken to ask for the result at once."""
        return self.draw_only(card) + (self.result() if self._dealt and self._due() is None else b"")

    def draw_only(self, card: str) -> bytes:
        if self._burns_left is None:
            self._burns_left = _points(card) or 10
            return self._say("D", _FIRST, _BYTE[card])
        if self._burns_left:
            self._burns_left -= 1
            return self._say("D", BURN_COUNT << 4 | self._burns_left, _BYTE[card])
        return self.overdraw(card) if self._due() is None else self._place("D", card)

    def burn(self, card: str) -> bytes:
        """Reports a burn that the dealer has told the shoe of."""
        return self.draw_only(card) if self._burns_left != 0 else self._say("D", _BURN, _BYTE[card])

    def overdraw(self, card: str) -> bytes:
        said = self._say("E", _OVERDRAW) + self._say("d", _BURN, self._as_drawn(card))
        return (
            said + (self._say("i", _PLAYER | 1, _BYTE[card]) if self._values_later else b"") + self._say("e", _OVERDRAW)
        )

    def reuse(self, card: str) -> bytes:
        """The overdrawn card opens the next round."""
        return self._place("R", card)

    def result(self) -> bytes:
        values = [self._say("I", place, _BYTE[card]) for place, card in self._dealt.items() if self._values_later]
        player, banker = self._total(_PLAYER), self._total(_BANKER)
        winner = 1 if player > banker else 2 if player == banker else 5 if banker == 6 else 4
        pairs = [self._dealt[hand | 1][0] == self._dealt[hand | 2][0] for hand in (_PLAYER, _BANKER)]
        self._dealt = {}
        return b"".join(values) + self._say("G", winner << 4 | pairs[0] | pairs[1] << 1)

    def misread(self) -> bytes:
        return self._say("E", _NO_READ)

    def _place(self, letter: str, card: str) -> bytes:
        place = self._due()
        assert place is not None
        self._dealt[place] = card
        return self._say(letter, place, self._as_drawn(card))

    def _due(self) -> int | None:
        if len(self._dealt) < 4:
            return (_PLAYER | 1, _BANKER | 1, _PLAYER | 2, _BANKER | 2)[len(self._dealt)]
        player, banker, third = self._total(_PLAYER, 2), self._total(_BANKER, 2), self._dealt.get(_PLAYER | 3)
        if max(player, banker) >= 8 or _BANKER | 3 in self._dealt:
            return None
        if third is None:
            return _PLAYER | 3 if player <= 5 else _BANKER | 3 if banker <= 5 else None
        least, most = _BANKER_DRAWS.get(banker, (1, 0))
        draws = banker <= 2 or (banker == 3 and _points(third) != 8) or least <= _points(third) <= most
        return _BANKER | 3 if draws else None

    def _total(self, hand: int, cards: int = 3) -> int:
        return sum(_points(card) for place, card in self._dealt.items() if hand < place <= hand | cards) % 10

    def _as_drawn(self, card: str) -> int:
        return KEPT_BACK if self._values_later else _BYTE[card]

    def _say(self, letter: str, *data: int) -> bytes:
        return self._copies(report(next(self._sequence), letter, *data))

    def _copies(self, whole: bytes) -> bytes:
        return whole * (COPIES if self._values_later else 1)
