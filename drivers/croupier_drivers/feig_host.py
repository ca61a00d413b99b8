"""Asks the FEIG readers on a port which tags they see."""

import time
from typing import Final

from croupier_drivers import feig
from croupier_drivers.bad_answer import BadAnswer, is_silence, line_checks
from croupier_drivers.link import Port

_GAP_S: Final = 0.005  # readers that share a bus find the start of a frame by the silence before it
# A reset takes 15 ms whatever lies on the antenna, so a reader that is not there costs its bus little.
_RESET_S: Final = 0.15
_INVENTORY_S: Final = 1.0
_MOST_PAGES: Final = 64
_MOST_HEARD: Final = 2 * feig.LONGEST_REPLY


class PassFailed(BadAnswer):
    """The port works but the reader gave no good answer."""


class FeigHost:
    def __init__(self, link: Port) -> None:
        self._link = link

    def tags(self, address: int, expected: frozenset[int] = frozenset()) -> frozenset[int] | None:
        """One pass: every tag that answers, or None if the reader could not list them all."""
        self.reset(address)
        found = self._inventory(address)
        if found is not None and not expected <= found:
            # Those that have answered now keep quiet, which gives a weak tag a better chance.
            others = self._inventory(address)
            return None if others is None else found | others
        return found

    def reset(self, address: int) -> None:
        """Wakes the tags that have answered before."""
        if (status := self._ask(address, feig.RF_RESET, _RESET_S).status) != feig.OK:
            raise self._refused(address, status)

    def _inventory(self, address: int) -> frozenset[int] | None:
        found: set[int] = set()
        for page in range(_MOST_PAGES):
            status, data = self._ask(address, feig.MORE if page else feig.INVENTORY, _INVENTORY_S)
            if status in (feig.COLLISION, feig.TOO_MANY_TAGS):
                return None
            if status not in (feig.OK, feig.MORE_DATA, feig.NO_TAG):
                raise self._refused(address, status)
            try:
                uids = [] if status == feig.NO_TAG else feig.uids_in(data)
            except feig.Damaged:
                fact = f"{self._who(address)} lists no ISO 15693 tags."
                raise PassFailed(fact, "Check that it is set to read only those.", data) from None
            if page and not uids:  # more were promised
                return None
            found.update(uids)
            if status != feig.MORE_DATA:
                return frozenset(found)
        return None

    def _ask(self, address: int, command: bytes, patience_s: float) -> feig.Reply:
        link, request, heard = self._link, feig.frame(address, command), b""
        link.await_silence(_GAP_S)
        link.write(request)
        until_s = time.monotonic() + patience_s + len(request) * link.byte_s
        while len(heard) < _MOST_HEARD and (more := link.read(until_s - time.monotonic())):
            heard, until_s = heard + more, until_s + len(more) * link.byte_s
            try:
                if reply := feig.reply_to(request, heard):
                    return reply
            except feig.Damaged:
                break
        if is_silence(heard, request):
            remedy = f"Check its power, its address, {line_checks(link.port)}."
            raise PassFailed(f"{self._who(address)} is silent.", remedy, heard)
        raise PassFailed(
            f"{self._who(address)} answers with a bad CRC or a broken frame.",
            "Check `baud`, `parity`, the bus's termination, and that no two readers share an address.",
            heard,
        )

    def _refused(self, address: int, status: int) -> PassFailed:
        remedy = "Check its antenna, and that it is in ISO host mode. Its manual explains the status."
        return PassFailed(f"{self._who(address)} answers with status {status:02X}.", remedy, bytes([status]))

    def _who(self, address: int) -> str:
        return f"The reader at address {address} on {self._link.port}"
