"""Listens to a shoe, and finds the baud rate and parity at which it makes sense."""

import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import Final

from croupier.config.devices import ShoeSection
from croupier.doctor.devices.serial_settings import SerialSettings
from croupier.doctor.devices.shoe_verdict import verdict_on
from croupier.doctor.findings import Finding, set_keys, unknown
from croupier_drivers.ports.link import LinkLost, is_bare_tcp, is_remote
from croupier_drivers.ports.ser2net_greeting import Greeting
from croupier_drivers.shoes.shoe import QUIET_S

_UNASKED_S: Final = 1.0
_LONGEST_S: Final = 1.0
_MOST_BYTES: Final = 4096


def check_shoe(shoe: ShoeSection, card_wait_s: float | None, *, thorough: bool = False) -> Iterator[Finding]:
    """With `card_wait_s` it asks for cards. Otherwise it judges only what the shoe sends unasked."""
    line = SerialSettings(shoe.port, shoe.baud, shoe.framing)
    greetings: list[Greeting] = []
    heard = yield from _listen(line, card_wait_s, greetings)
    verdict = _proven(shoe, heard)
    if served := next((each.serial_settings for each in greetings if each.serial_settings), None):
        yield _on_the_server(shoe, served, card_was_read=verdict is not None and verdict.level == "ok")
    if verdict:
        yield verdict
        if verdict.level == "ok":
            yield from _on_parity(shoe)
    elif heard:
        yield Finding("...", "shoe", f"No card was read at {line}. Listening again.")
        others = line.others(every_pair=thorough)
        legible = verdict_on(shoe, heard) is not None
        yield from _search(
            shoe, line, [each for each in others if each.baud == line.baud or not legible], heard, card_wait_s
        )
    elif card_wait_s:
        checks = "Check its power and cable, that it is in serial mode, and that `port` is not the sensors'."
        yield unknown("shoe", f"Nothing came from {shoe.port}.", checks, b"")
    else:
        yield Finding("ok", "shoe", f"{shoe.port} opens and is quiet. Only a card proves a shoe: add --card.")


def _on_the_server(shoe: ShoeSection, served: str, *, card_was_read: bool) -> Finding:
    """`socket://` cannot pass the config's settings on, so the server's own are those in force."""
    wanted = f"{shoe.baud}{shoe.parity[0].upper()}8{shoe.stop_bits}"
    text = f"It is behind ser2net, which runs the line at {served}."
    if served == wanted or not is_bare_tcp(shoe.port):
        return Finding("ok", "shoe", f"{text} Its banner is passed over.")
    evidence = f" A card was read at {served}." if card_was_read else ""
    remedy = "Write the shoe's own setting both there and in ser2net.yaml."
    return Finding("FAIL", "shoe", f"{text} [shoe] says {wanted}.{evidence} {remedy}")


def _on_parity(shoe: ShoeSection) -> Iterator[Finding]:
    """Says what guards against a flipped bit. An Angel Eye report needs no parity, since it has its own check."""
    if shoe.protocol == "angeleye":
        return
    if is_remote(shoe.port):
        text = "Only the serial server can check parity. Unless it does, a flipped bit can turn a card into another."
    elif shoe.parity == "none":
        text = "With no parity, a flipped bit can turn a card into another. Use even parity if the reader has it."
    else:
        text = f"Its {shoe.parity} parity is checked, so a flipped bit is a no-read."
    yield Finding("ok", "shoe", text)


def _proven(shoe: ShoeSection, heard: bytes) -> Finding | None:
    """A byte with the wrong parity may arrive as a NUL, so beside one only a card proves the settings."""
    verdict = verdict_on(shoe, heard)
    return verdict if verdict and (verdict.level == "ok" or 0 not in heard) else None


def _search(
    shoe: ShoeSection, line: SerialSettings, others: list[SerialSettings], first: bytes, card_wait_s: float | None
) -> Iterator[Finding]:
    found = yield from _best_of(shoe, others, card_wait_s)
    # The noise may have been one burst, and a USB scanner makes sense at any rate.
    again = yield from _listen(line, card_wait_s)
    if verdict := _proven(shoe, again):
        if shoe.parity != "none" and 0 in first:
            yield Finding("warn", "shoe", "A byte failed its parity check once, which is a no-read. Check its cable.")
        else:
            yield unknown("shoe", "It sent noise once, and then made sense.", "Check its cable.", first, "warn")
        yield verdict
    elif found and again:
        yield Finding("FAIL", "shoe", f"It sends at {found[0]}.{set_keys(found[0].keys(), line.keys(), ' in [shoe]')}")
        if found[1].level != "ok":
            yield found[1]
    elif not found and verdict_on(shoe, first) and (verdict := verdict_on(shoe, again)):
        yield verdict
    else:
        once = f" At {found[0]} it made sense, once." if found else ""
        checks = "Check the cable, and that the reader and any serial server send plain text with 8 data bits."
        checks += " Check that the serial server runs the line at the shoe's baud rate." * is_bare_tcp(line.port)
        checks += " --card --thorough tries each rate and parity with a card." if others else ""
        yield unknown("shoe", f"Its bytes make no message at {line}.{once}", checks, first)


def _best_of(
    shoe: ShoeSection, lines: list[SerialSettings], card_wait_s: float | None
) -> Generator[Finding, None, tuple[SerialSettings, Finding] | None]:
    """A card may survive the wrong parity with NULs about it, so then the other parities are tried too."""
    found: tuple[SerialSettings, Finding] | None = None
    for line in lines:
        if found and line.baud != found[0].baud:
            break
        with suppress(LinkLost):  # Not every adapter can do every setting.
            heard = yield from _listen(line, card_wait_s)
            if verdict := _proven(shoe, heard):
                if 0 not in heard:
                    return line, verdict
                found = found or (line, verdict)
    return found


def _listen(
    line: SerialSettings, card_wait_s: float | None, greetings: list[Greeting] | None = None
) -> Generator[Finding, None, bytes]:
    """A serial server's greeting is added to `greetings`."""
    with line.open() as port:
        if greetings is not None and port.greeting:
            greetings.append(port.greeting)
        if card_wait_s:
            yield Finding("...", "shoe", f"Draw a card. Listening at {line} for {card_wait_s:g} s.")
        heard = more = port.read(card_wait_s or _UNASKED_S)
        until_s = time.monotonic() + _LONGEST_S
        while more and len(heard) < _MOST_BYTES and time.monotonic() < until_s:
            heard += (more := port.read(QUIET_S))
    return heard
