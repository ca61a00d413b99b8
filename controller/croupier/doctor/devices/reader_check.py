"""Checks the inventory and the chip readers of one bus, and looks for readers that do not answer as configured."""

import statistics
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Final, NamedTuple

from croupier.config.table import TableConfig
from croupier.doctor.devices.serial_settings import SerialSettings
from croupier.doctor.findings import Finding, Level, set_keys, unknown
from croupier.money import major
from croupier_drivers.chips import feig
from croupier_drivers.chips.chip_readers import ReaderBus, reader_of
from croupier_drivers.chips.feig import MOST_ADDRESSES, OTHER_TYPE
from croupier_drivers.chips.feig_host import FeigHost, PassFailed
from croupier_drivers.inventory.chip_index import UID_BYTES, ChipIndex
from croupier_drivers.inventory.loading import InventoryError, uid_text
from croupier_drivers.ports.link import LinkLost
from croupier_drivers.readings import DOUBTS

SPARE_ADDRESSES: Final = 8  # This many addresses are tried beyond those in `wiring`.

_PASSES: Final = 10
_TOO_MANY_FAILURES: Final = 3
_SLOW_ROUND_MS: Final = 1000
_PROOFS: Final = 3
_INTERFERENCE: Final = "Look for another antenna, a screen or a power supply close by."
_BAD_PASSES: Final = {
    feig.RADIO_CRC_ERROR: f"a tag's answer was damaged in the air. {_INTERFERENCE}",
    feig.RF_WARNING: "an RF warning. Check the antenna's cable and tuning, and for metal or noise near it.",
    feig.COLLISION: "it could not tell the tags apart. Check the stack's height, and for metal near the antenna.",
    feig.TOO_MANY_TAGS: "more tags than it can list. Try a shorter stack. A CPR reader lists only 4, and will not do.",
}


def answering(host: FeigHost, addresses: Iterable[int]) -> Iterator[int]:
    for address in addresses:
        with suppress(PassFailed):
            host.reset(address)
            yield address


class ReadersCheck:
    def __init__(self, config: TableConfig, *, thorough: bool) -> None:
        self._config, self._thorough = config, thorough
        self._inventory: ChipIndex | None = None
        self._seen_on: dict[int, str] = {}

    def inventory(self) -> Iterator[Finding]:
        if file := self._config.inventory_file():
            try:
                self._inventory = file.read()
                yield Finding("ok", "chips", f"{file.path} lists {len(self._inventory):,} chips.")
                if backwards := self._inventory.backwards():
                    text = f"UIDs that are backwards: {backwards.chips:,}, such as {uid_text(backwards.example)}."
                    yield Finding("FAIL", "chips", f"{text} Those chips would not be known. Write each UID from E0 on.")
            except InventoryError as error:
                yield Finding("FAIL", "chips", str(error))

    def bus(self, subject: str, bus: ReaderBus) -> Iterator[Finding]:
        unheard, round_ms, line = {}, 0.0, SerialSettings(bus.port, bus.baud, bus.framing)
        with line.open() as port:
            host = FeigHost(port)
            host.switch_off(bus.spots)
            for address, spot in bus.spots.items():
                passes, times_ms, failures, statuses = _sample(host, address)
                if not passes:
                    unheard[spot] = failures[-1]
                    continue
                round_ms += (pass_ms := statistics.median(times_ms))
                if failures:
                    last, count = failures[-1], f"{len(failures)} of {len(failures) + len(passes)} passes failed."
                    level: Level = "FAIL" if len(failures) >= _TOO_MANY_FAILURES else "warn"
                    yield unknown(reader_of(spot), f"{count} {last.fact}", last.remedy, last.heard, level)
                else:
                    yield Finding("ok", reader_of(spot), f"Address {address} makes a pass in {pass_ms:.0f} ms.")
                if pass_ms > _SLOW_ROUND_MS:
                    text = "It takes over a second for a pass. The table waits, but sees chips late."
                    yield Finding("warn", reader_of(spot), f"{text} Check its response time with the maker's tool.")
                yield from _radio(reader_of(spot), passes, statuses)
                yield from self._chips(spot, passes, is_explained=bool(statuses))
            if host.always_on and sum(len(each.spots) for each in self._config.reader_buses()) > 1:
                text = f"The field cannot be switched off at address {_listed(sorted(host.always_on))}."
                remedy = "Close antennas disturb each other: keep these well apart, or fit an MR101 or MR102."
                yield Finding("warn", subject, f"{text} {remedy}")
            strays = self._strays(host, bus) if unheard else []
        cause = None
        if strays:
            remedy = "Readers are wired from address 1: set that with the maker's tool, and use --learn-readers."
            cause = f"Not in `wiring`, but answering: address {_listed(strays)}. {remedy}"
        elif unheard and not round_ms:
            yield Finding("...", subject, "No reader answers well. Trying other settings.")
            cause = _other_settings(line, min(bus.spots))
        for spot, failure in unheard.items():
            fact = Finding("FAIL", reader_of(spot), failure.fact)
            yield fact if cause else unknown(fact.subject, fact.text, failure.remedy, failure.heard)
        if cause:
            yield Finding("FAIL", subject, cause)
        if round_ms > _SLOW_ROUND_MS:
            text = f"Going round this bus takes {round_ms:.0f} ms, so a quick payment may not be seen."
            remedy = "A higher baud rate hardly helps: share the readers among more buses, or keep stacks shorter."
            yield Finding("warn", subject, f"{text} {remedy}")

    def _strays(self, host: FeigHost, bus: ReaderBus) -> list[int]:
        last = MOST_ADDRESSES if self._thorough else min(max(bus.spots) + SPARE_ADDRESSES, MOST_ADDRESSES)
        return list(answering(host, (address for address in range(last + 1) if address not in bus.spots)))

    def _chips(self, spot: str, passes: list[frozenset[int] | None], *, is_explained: bool) -> Iterator[Finding]:
        """`is_explained` is true if the reader has said why some passes were not whole."""
        subject, uids = reader_of(spot), sorted(frozenset[int]().union(*filter(None, passes)))
        whole = passes.count(frozenset(uids))
        if sum(each not in (frozenset(uids), frozenset()) for each in passes) > 1 and not is_explained:
            yield Finding("warn", subject, f"{whole} of {len(passes)} passes were whole. {DOUBTS['unsteady']}")
        if OTHER_TYPE in uids:
            yield Finding(
                "warn", subject, "A tag there is not ISO 15693, so it counts as a foreign chip. Take it away."
            )
            return
        if others := {self._seen_on.setdefault(uid, spot) for uid in uids} - {spot}:
            yield Finding("warn", subject, f"It overlaps {_listed(sorted(others))}. {DOUBTS['shared']}")
        if not uids or self._inventory is None:
            return
        values = {uid: self._inventory.value_of(uid) for uid in uids}
        if foreign := [uid for uid in uids if values[uid] is None]:
            backwards = self._inventory.value_of(int.from_bytes(foreign[0].to_bytes(UID_BYTES), "little"))
            remedy = "It lists UIDs with their last byte first: turn them round." if backwards else "Use --enrol."
            text = f"Chips that the inventory lacks: {len(foreign)}, such as {uid_text(foreign[0])}. {remedy}"
            yield Finding("warn", subject, text)
        else:
            worth = major(sum(filter(None, values.values())), self._config.table.limits.decimals)
            yield Finding("ok", subject, f"Chips on it: {len(uids)}, worth {worth}.")


def _radio(subject: str, passes: list[frozenset[int] | None], statuses: Counter[int]) -> Iterator[Finding]:
    for status, count in statuses.items():
        level: Level = "FAIL" if count == len(passes) else "warn"
        yield Finding(level, subject, f"{count} of {len(passes)} passes had status {status:02X}: {_BAD_PASSES[status]}")
    if any(passes) and (bare := passes.count(frozenset())):
        text = f"{bare} of {len(passes)} passes saw none of its chips. If nobody lifted them, that is interference."
        yield Finding("warn", subject, f"{text} {_INTERFERENCE}")


class _Sample(NamedTuple):
    passes: list[frozenset[int] | None]
    times_ms: list[float]
    failures: list[PassFailed]
    statuses: Counter[int]  # This counts the statuses that spoilt a pass.


def _sample(host: FeigHost, address: int) -> _Sample:
    passes, times_ms, failures, statuses = sample = _Sample([], [], [], Counter())
    while len(passes) + len(failures) < _PASSES and len(failures) < _TOO_MANY_FAILURES:
        began_s = time.monotonic()
        try:
            passes.append(host.tags(address))
            times_ms.append((time.monotonic() - began_s) * 1000)
            statuses.update(filter(None, [host.bad_status]))
        except PassFailed as failure:
            failures.append(failure)
    return sample


def _other_settings(configured: SerialSettings, address: int) -> str | None:
    """Only a setting that works every time, while the configured one never does, is the cause."""

    def answers(line: SerialSettings, tries: int) -> int:
        # Not every adapter can do every setting.
        with suppress(LinkLost), line.open() as port:
            return len(list(answering(FeigHost(port), [address] * tries)))
        return 0

    for line in configured.others():
        if answers(line, 1) and answers(line, _PROOFS) == _PROOFS:
            advice = f"A reader answers at {line}.{set_keys(line.keys(), configured.keys())}"
            return None if answers(configured, _PROOFS) else advice
    return None


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))
