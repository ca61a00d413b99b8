"""Asks the FEIG readers on a port which tags they see."""

import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Final

from croupier_drivers.chips import feig
from croupier_drivers.ports.bad_answer import BadAnswer, is_silence, line_checks
from croupier_drivers.ports.link import Port

_GAP_S: Final = 0.005  # Readers that share a bus find the start of a frame by the silence before it.
_PATIENT_S: Final = 1.3  # By its default setting, a reader may take 1 s to answer.
# A switch or a reset takes 15 ms whatever lies on the antenna, so a reader that is not there costs its bus little.
_BRIEF_S: Final = 0.15
# One in this many requests to a silent reader gets the long wait, in case the reader is only slow.
_PATIENT_EVERY: Final = 10
_MOST_PAGES: Final = 64
_MOST_HEARD: Final = 2 * feig.LONGEST_REPLY


class PassFailed(BadAnswer):
    """The port works but the reader gave no good answer."""


class FeigHost:
    def __init__(self, link: Port) -> None:
        self._link = link
        self._silences: Counter[int] = Counter()  # This counts each address's unanswered requests in a row.
        self._echoes = False  # This is true if the adapter echoed the last request.
        self._slow: set[int] = set()
        self.always_on: set[int] = set()  # These readers do not know the command that switches their field.
        self.bad_status: int | None = None  # This is the status that spoilt the latest pass, if one did.

    def tags(self, address: int, expected: frozenset[int] = frozenset()) -> frozenset[int] | None:
        """Makes one pass, and leaves the field off.

        It gives every tag that answers, or None if the reader could not list them all.
        """
        self.bad_status = None
        self._switch(address, feig.FIELD_ON)
        try:
            found = self._inventory(address) if self.reset(address) else None
            if found is not None and not expected <= found:
                # The tags that have answered now keep quiet, which gives a weak tag a better chance.
                others = self._inventory(address)
                return None if others is None else found | others
            return found
        finally:
            if self._link.is_open:
                self.switch_off([address])

    def switch_off(self, addresses: Iterable[int]) -> None:
        """Switches off these readers' fields, which are on from power-up. A silent reader is passed over."""
        for address in addresses:
            with suppress(PassFailed):
                self._switch(address, feig.FIELD_OFF)

    def reset(self, address: int) -> bool:
        """Wakes the tags that have answered before, and says whether the radio is working."""
        status = self._ask_briefly(address, feig.RF_RESET)
        if status in feig.BAD_PASS:
            self.bad_status = status
        elif status != feig.OK:
            raise self._refused(address, status)
        return status == feig.OK

    def _switch(self, address: int, command: bytes) -> None:
        if address not in self.always_on and self._ask_briefly(address, command) == feig.UNKNOWN_COMMAND:
            self.always_on.add(address)

    def _ask_briefly(self, address: int, command: bytes) -> int:
        """Gives the status. A reader that has been slow, or has just been silent, is given its full time."""
        is_patient = address in self._slow or self._silences[address] % _PATIENT_EVERY == 1
        began_s = time.monotonic()
        try:
            status = self._ask(address, command, _PATIENT_S if is_patient else _BRIEF_S).status
        except PassFailed:
            self._silences[address] += 1
            self._slow.discard(address)
            raise
        del self._silences[address]
        if time.monotonic() - began_s > _BRIEF_S:
            self._slow.add(address)
        return status

    def _inventory(self, address: int) -> frozenset[int] | None:
        found: set[int] = set()
        for page in range(_MOST_PAGES):
            status, data = self._ask(address, feig.MORE if page else feig.INVENTORY, _PATIENT_S)
            if status in feig.BAD_PASS:
                self.bad_status = status
                return None
            if status not in (feig.OK, feig.MORE_DATA, feig.NO_TAG):
                raise self._refused(address, status)
            try:
                uids = [] if status == feig.NO_TAG else feig.uids_in(data)
            except feig.Damaged:
                fact = f"{self._who(address)} sends a list of tags that makes no sense."
                raise PassFailed(fact, "Check that it is a reader of ISO 15693 tags, in ISO host mode.", data) from None
            if page and not uids:  # The last page promised more tags, so the list is not whole.
                return None
            found.update(uids)
            if status != feig.MORE_DATA:
                return frozenset(found)
        return None

    def _ask(self, address: int, command: bytes, patience_s: float) -> feig.ReaderReply:
        link, request, heard = self._link, feig.frame(address, command), b""
        link.await_silence(_GAP_S)
        link.write(request)
        until_s = time.monotonic() + patience_s + len(request) * link.byte_s
        while len(heard) < _MOST_HEARD and (more := link.read(until_s - time.monotonic())):
            heard, until_s = heard + more, until_s + len(more) * link.byte_s
            try:
                if reply := feig.reply_to(request, heard, echoes=self._echoes):
                    self._echoes = self._echoes if command == feig.FIELD_OFF else request in heard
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
