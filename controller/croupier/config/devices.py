"""The sections of a table's devices, and of the chips that its readers see."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from croupier.config.chip_values import chip_value
from croupier.config.reading import ConfigError
from croupier.section import Origin, RelativePath, Section
from croupier_drivers.chips.chip_readers import ReaderBus
from croupier_drivers.chips.feig import MOST_ADDRESSES
from croupier_drivers.inventory.inventory_file import InventoryFile
from croupier_drivers.inventory.loading import InventoryError
from croupier_drivers.ports.link import Framing, is_modbus_tcp, is_remote
from croupier_drivers.sensors.modbus import ADDRESSES, MOST_REGISTERS, MOST_UNITS, Block
from croupier_drivers.sensors.sensor_bus import Module
from croupier_drivers.shoes.angeleye import AngelEyeCodec
from croupier_drivers.shoes.barcode import BarcodeCodec, Suffix
from croupier_drivers.shoes.beetek import BeetekCodec
from croupier_drivers.shoes.code_table import DEFAULT_CODES, CodeTable, CodeTableError, load_codes
from croupier_drivers.shoes.codec import Codec


def _path_or_url(port: str, info: ValidationInfo) -> str:
    port = port.strip()
    scheme, is_url, _ = port.partition("://")
    if not port or not port.isprintable():
        raise ValueError('is not a port. Write its path, such as "/dev/serial/by-id/usb-scanner"')
    if is_modbus_tcp(port):
        raise ValueError('is Modbus TCP, which only [[sensors]] speak. For a serial server, write "socket://host:port"')
    if is_url and not (scheme.isalnum() and find_spec(f"serial.urlhandler.protocol_{scheme.lower()}")):
        raise ValueError('is not a URL that pyserial knows. For a serial server, write "socket://host:port"')
    if re.fullmatch(r"[\w.-]+:[0-9]+", port):
        raise ValueError('is an address with no protocol. Begin it with "socket://", "rfc2217://" or "modbus-tcp://"')
    if is_remote(port) and not _names_a_tcp_port(port):
        raise ValueError(
            f'is not a serial server\'s address. Give its host and TCP port, as "{scheme}://10.0.0.5:4001"'
        )
    return port if is_url or not isinstance(info.context, Origin) else str(info.context.folder / Path(port))


def _names_a_tcp_port(port: str) -> bool:
    try:
        return bool((url := urlsplit(port)).hostname and url.port)
    except ValueError:
        return False


def _modules_port(port: str, info: ValidationInfo) -> str:
    scheme, is_url, address = (port := port.strip()).partition("://")
    if not (is_url and scheme.lower().startswith(("modbus", "tcp"))):
        return _path_or_url(port, info)
    with suppress(ValueError):
        url = urlsplit(port)
        plain = re.fullmatch(r"[\w.:\[\]-]+(?<!:)/?", address)
        if is_modbus_tcp(port) and plain and url.hostname and url.port != 0:
            return f"{url.scheme}://{url.netloc}"
    raise ValueError('is not an address. Write "modbus-tcp://host:502", or for a serial server "socket://host:port"')


PortName = Annotated[str, AfterValidator(_path_or_url)]
WiredName = Annotated[str, AfterValidator(lambda name: name.strip().lower())]
Baud = Annotated[int, Field(ge=50, le=4_000_000)]
Parity = Literal["none", "even", "odd"]


class SerialSection(Section):
    port: PortName
    baud: Baud
    parity: Parity = "none"
    stop_bits: int = Field(1, ge=1, le=2)

    @property
    def framing(self) -> Framing:
        return Framing(self.parity, self.stop_bits)


class ShoeSection(SerialSection):
    protocol: Literal["barcode", "beetek", "angeleye"] = "barcode"
    baud: Baud = 115200
    reread_ms: int = Field(250, ge=0, le=10_000)
    codes: RelativePath | None = None
    suffix: Suffix = "line"

    @model_validator(mode="before")
    @classmethod
    def _makers_baud_rate(cls, data: Any) -> Any:
        protocol = str(data.get("protocol")).strip().lower() if isinstance(data, dict) else ""
        baud = {"beetek": 9600, "angeleye": 4800}.get(protocol)
        return {"baud": baud} | data if baud else data

    @model_validator(mode="after")
    def _codes_are_for_barcodes(self) -> Self:
        if self.codes and self.protocol != "barcode":
            raise ValueError("that shoe names its cards itself. Remove codes")
        if self.suffix != "line" and self.protocol != "barcode":
            raise ValueError("that shoe frames its messages itself. Remove suffix")
        return self

    def code_table(self) -> CodeTable:
        try:
            return load_codes(self.codes) if self.codes else DEFAULT_CODES
        except CodeTableError as error:
            raise ConfigError(f"shoe.codes: {error}") from None

    def codec(self) -> Codec:
        if self.protocol == "angeleye":
            return AngelEyeCodec()
        return BeetekCodec() if self.protocol == "beetek" else BarcodeCodec(self.code_table(), self.suffix)


class SensorsSection(SerialSection):
    protocol: Literal["modbus"] = "modbus"
    port: Annotated[str, AfterValidator(_modules_port)]
    baud: Baud = 9600
    unit: int = Field(1, ge=1, le=MOST_UNITS + 1)
    function: int = Field(2, ge=1, le=4)
    first_input: int = Field(0, ge=0, lt=ADDRESSES)
    debounce_ms: int = Field(150, ge=0, le=5000)
    wiring: list[WiredName] = Field(min_length=1, max_length=256)
    echo: bool = False
    inverted: list[WiredName] = Field(default_factory=list)

    @field_validator("inverted", mode="before")
    @classmethod
    def _all_or_none(cls, value: Any, info: ValidationInfo) -> Any:
        if str(value).lower() in ("true", "false"):
            return [name for name in info.data.get("wiring", []) if name] if str(value).lower() == "true" else []
        return value

    @model_validator(mode="after")
    def _inverts_its_own_inputs(self) -> Self:
        for name in self.inverted:
            if name not in self.wiring:
                raise ValueError(f"inverted names {name!r}, which is not in this module's wiring. Correct or remove it")
        return self

    @model_validator(mode="after")
    def _can_be_asked(self) -> Self:
        if self.unit > MOST_UNITS and not is_modbus_tcp(self.port):
            raise ValueError(f"unit {self.unit} is for Modbus TCP alone. Write one from 1 to {MOST_UNITS}")
        if self.echo and is_modbus_tcp(self.port):
            raise ValueError("Modbus TCP has no echo. Remove echo")
        if self.block.in_registers and len(self.wiring) > MOST_REGISTERS:
            raise ValueError(f"one request reads at most {MOST_REGISTERS} registers. Shorten wiring")
        if self.first_input + len(self.wiring) > ADDRESSES:
            raise ValueError(f"wiring runs past the last address, {ADDRESSES - 1}. Lower first_input")
        return self

    @property
    def block(self) -> Block:
        return Block(self.unit, self.function, self.first_input, len(self.wiring))

    def module(self, device: str) -> Module:
        wiring, inverted = tuple(self.wiring), frozenset(self.inverted)
        return Module(device, self.unit, self.function, wiring, self.debounce_ms, inverted, self.first_input)


class ChipReadersSection(SerialSection):
    protocol: Literal["feig"] = "feig"
    baud: Baud = 38400
    parity: Parity = "even"
    wiring: list[WiredName] = Field(min_length=1, max_length=MOST_ADDRESSES)

    def bus(self) -> ReaderBus:
        spots = {address: spot for address, spot in enumerate(self.wiring, 1) if spot}
        return ReaderBus(self.port, self.baud, self.framing, spots)


class ChipsSection(Section):
    inventory: RelativePath

    def file(self, currency: str) -> InventoryFile:
        return InventoryFile(self.inventory, partial(chip_value, currency=currency))


@contextmanager
def inventory_as_config() -> Iterator[None]:
    """Turns an error in the inventory into an error in the config."""
    try:
        yield
    except InventoryError as error:
        raise ConfigError(f"chips.inventory: {error}") from None
