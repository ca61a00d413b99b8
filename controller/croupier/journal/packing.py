"""How format 2 stores a body: deflated, against phrases that the file's header holds.

Most bodies are too short to repeat anything within themselves, and would not shrink without the phrases.
"""

import zlib
from typing import Final

_WINDOW: Final = -13  # The window is 8 KiB. The minus sign leaves out zlib's checksum, since the chain is one.
# This is low, out of 9, because each body starts from a copy of the primed state while a card waits.
_MEMORY: Final = 4
_MAX_BODY: Final = 16 << 20

# Each file keeps its own copy, so a release may change these. The commonest come last, where they cost least to name.
_PHRASES: Final = (
    '{"setup":{"game":"","seats":7,"limits":{"currency":"","decimals":2,"min_bet":500,"max_bet":50000,'
    '"smallest_chip":1,"rounding":"down","max_payout":null,"spots":{},"seat_minimums":{}},"rules":{"decks":'
    '"pay_ms":4000,"deal_guard_ms":700,"key_guard_ms":300,"carry_stakes":false,"language":"en","modules":{"sensors-1":'
    '"type":"round_started","bets":[{"seat":1,"spot":"","amount":1000,"stake_from":"keyed"},'
    '"head":{"record":1,"hash":""},"type":"round_settled","payouts":[{"id":"type":"cards_moved","type":"cards_shown",'
    '"type":"payment_checked","result":"right","expected":2000,"seen":"type":"bet_keyed","do":"bet",'
    '"type":"stack_read","seat":1,"spot":"","amount":0,"unknown_chip":false,"kind":"stack"},"reply":null}'
    '"input":{"spot":"","on":true,"kind":"spot"},"reply":null}"input":{"kind":"timer"},"reply":null}'
    '"input":{"key":"next","kind":"key"},"reply":null}'
    '"input":{"role":"dealer","who":"","command":{"id":"","turn":null,"do":"","seat":null},"then":null,'
    '"kind":"command"},"reply":{"id":"","ok":true,"code":null,"message":null,"text":null,"journal":null,'
    '"last_seq":null,"first_seq":null,"events":null,"heads":null}}'
    ',"dealer":null,"by":"dealer/(key)","type":"decision_made","do":"","seat":1,"hand":1,"amount":null}'
    ',"hand":1,"bet":"","outcome":"win","odds":"1:1","stake":1000,"net":1000,"stake_from":"chips",'
    '"hand":1,"bet":"","outcome":"lose","odds":null,"stake":null,"net":null,"stake_from":"unknown","rounding":0,'
    '"capped":0,"type":"payout",,"to":"dealer","seat":null,"hand":null,"card":null,'
    '{"at_ms":Z","input":{"card":"AS","waits":false,"said":null,"kind":"card"},"reply":null}'
    'Z","round":1,"n":1,"to":"seat","seat":1,"hand":1,"card":"AS","type":"card_drawn"}'
)


def phrases_for(envelope: str, time: str) -> str:
    """The common phrases are followed by what begins each event of this journal, and when its file was made."""
    return f'{_PHRASES}{envelope},"seq":1,"time":"{time}'


class Packing:
    """With no phrases, as in format 1, a body is stored as it is."""

    def __init__(self, phrases: str | None) -> None:
        self._phrases = (phrases or "").encode()
        self._primed = zlib.compressobj(wbits=_WINDOW, memLevel=_MEMORY, zdict=self._phrases)

    def pack(self, body: str) -> str | bytes:
        if not self._phrases:
            return body
        deflating = self._primed.copy()
        return deflating.compress(body.encode()) + deflating.flush()

    def unpack(self, stored: str | bytes) -> str:
        """Gives an empty text if it cannot be read, which no record's hash allows."""
        if isinstance(stored, str):
            return stored
        try:
            return zlib.decompressobj(-zlib.MAX_WBITS, self._phrases).decompress(stored, _MAX_BODY).decode()
        except (zlib.error, ValueError, TypeError):
            return ""
