"""The driver of a shoe: a link, a codec and the reread window."""

import time

from croupier_drivers.ports.link import PLAIN, Framing, Link
from croupier_drivers.readings import LinkDown, LinkUp, Report, ShoeReading
from croupier_drivers.shoes.codec import Codec
from croupier_drivers.shoes.reread_window import RereadWindow

# This silence ends a message. It is longer than any gap within a code, even through a serial server, and shorter than
# a dealer's time between cards.
QUIET_S = 0.5
# Half a message that comes this soon after the port opens is left over from before. Later, it is a card that was cut
# off.
POWER_UP_S = 2.0


class Shoe:
    """Calls `report` from its own thread, in the order of the wire."""

    def __init__(
        self, device: str, port: str, baud: int, codec: Codec, reread_ms: int, report: Report, framing: Framing = PLAIN
    ) -> None:
        self._device, self._codec, self._report = device, codec, report
        self._window = RereadWindow(reread_ms)
        self._link = Link(port, baud, self._serve, self._lost, framing)
        self.pulse = self._link.pulse
        self._up: bool | None = None

    def start(self) -> None:
        self._link.start()

    def stop(self) -> None:
        self._link.stop()

    def _serve(self) -> None:
        self._codec.reset()
        self._up = True
        self._report(LinkUp(self._device, {}))
        wait_s = POWER_UP_S
        while True:
            data = self._link.read(wait_s)
            self._pass_on(self._codec.feed(data) if data else self._codec.quiet())
            wait_s = QUIET_S

    def _lost(self, cause: str) -> None:
        self._pass_on(self._codec.quiet())
        if self._up is not False:
            self._up = False
            self._report(LinkDown(self._device, cause))

    def _pass_on(self, readings: list[ShoeReading]) -> None:
        now_s = time.monotonic()
        for reading in readings:
            self._report(self._window.sift(reading, now_s))
        if readings:
            # Repeats pile up unread while a report blocks, and would then look late enough to be new cards.
            self._window.prolong(time.monotonic() - now_s)
