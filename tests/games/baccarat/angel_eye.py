"""An Angel Eye shoe's reports, through the real codec to a table on virtual time."""

from itertools import cycle

from croupier.daemon.readings import Translator
from croupier_drivers.shoes.angeleye import RANKS, SUITS, AngelEyeCodec, report

_PLACES = {"p": 0x00, "b": 0x10, "burn": 0x20, "first": 0x40, "count": 0x50}
_BYTES = {rank + suit: s << 4 | r for r, rank in RANKS.items() for s, suit in SUITS.items()}
_WINNERS = {"player": 0x10, "tie": 0x20, "banker": 0x40, "abandoned": 0x70}


def written(word):
    """A report's letter and data. "p1=9S" draws the player's first card, and "p1" draws it with no value.

    "I:p1=9S" has another letter, "G:player" is a result, and "S" is a report with no data.
    """
    letter, _, rest = word.partition(":") if word[0].isupper() or ":" in word else ("D", "", word)
    if letter == "G":
        return letter, _WINNERS[rest]
    if not rest:
        return (letter,)
    place, _, card = rest.partition("=")
    return letter, _PLACES[place[:-1]] | int(place[-1]), _BYTES.get(card, 0)


class AngelEye:
    def __init__(self, table):
        self.table, self._codec, self._sequence = table, AngelEyeCodec(), cycle("123456789")

    def send(self, data):
        for reading in self._codec.feed(data):
            if happened := Translator({}).translate(reading, 0):
                self.table.feed(happened)

    def say(self, words):
        for word in words.split():
            self.send(report(next(self._sequence), *written(word)))
