"""A table's config."""

import re
from collections import Counter
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, ValidationInfo, field_validator, model_validator

from croupier.config.amounts import amount_in, minor_units
from croupier.config.broker import MqttSection
from croupier.config.devices import ChipReadersSection, ChipsSection, SensorsSection, ShoeSection
from croupier.config.display import DisplaySection
from croupier.config.reading import suggest
from croupier.games import GAMES
from croupier.games.game import AnyGame
from croupier.messages.base_command import MAX_SEATS
from croupier.messages.commands import vocabulary
from croupier.money import Limits, decimals_of
from croupier.section import RelativePath, Section
from croupier.words import Language
from croupier_drivers.chips.chip_readers import ReaderBus
from croupier_drivers.inventory.inventory_file import InventoryFile
from croupier_drivers.ports.link import Framing
from croupier_drivers.sensors.sensor_bus import Module
from croupier_drivers.shoes import angeleye


def _in_minor_units(value: object, info: ValidationInfo) -> int:
    least = 0 if info.field_name == "tray_tolerance" else 1
    if "currency" not in info.data:  # That error is reported, and no sign can be judged.
        return minor_units(value, 2, least)
    return amount_in(info.data["currency"], value, least)


TypedAmount = Annotated[int, BeforeValidator(_in_minor_units)]


def check_table_id(table_id: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}", table_id):
        raise ValueError('is not an id. Use up to 64 letters, digits, "-", "_" and ".", such as "bj-01"')
    return table_id


class TableSection(Section):
    """Amounts are typed in major units, and held here in minor units."""

    id: str
    game: str
    seats: int = Field(MAX_SEATS, ge=1, le=MAX_SEATS)
    currency: str
    min_bet: TypedAmount
    max_bet: TypedAmount
    journal: RelativePath
    seal_mib: int | None = Field(None, ge=1, le=1_000_000)
    pay_seconds: float = Field(4, ge=0, le=86_400)
    deal_guard_ms: int = Field(700, ge=0, le=60_000)
    deal_pause_ms: int = Field(1200, ge=0, le=60_000)
    landing_ms: int = Field(1200, ge=0, le=60_000)
    reveal_ms: int = Field(1000, ge=0, le=60_000)
    key_guard_ms: int = Field(300, ge=0, le=60_000)
    smallest_chip: TypedAmount = 1
    rounding: Literal["down", "up"] = "down"
    max_payout: TypedAmount | None = None
    alert_payout: TypedAmount | None = None
    tray_tolerance: TypedAmount = 0
    language: Language = "en"
    carry_stakes: bool = False
    spot_limits: dict[str, tuple[int, int]] = Field(default_factory=dict)

    @field_validator("spot_limits", mode="plain")
    @classmethod
    def _are_ranges(cls, given: object, info: ValidationInfo) -> dict[str, tuple[int, int]]:
        if not isinstance(given, dict) or any(not isinstance(both, list) or len(both) != 2 for both in given.values()):
            raise ValueError("give each spot its least and its most, as spot_limits = { name = [1, 50] }")
        ranges = {}
        for spot, both in given.items():
            try:
                least, most = (_in_minor_units(amount, info) for amount in both)
            except ValueError as error:
                raise ValueError(f"a limit of {spot[:40]!r} {error}") from None
            if least > most:
                raise ValueError(f"the least of {spot[:40]!r} is above its most. Write the least first")
            ranges[spot.strip().lower()] = least, most
        return ranges

    @field_validator("id")
    @classmethod
    def _fits_a_topic(cls, table_id: str) -> str:
        return check_table_id(table_id)

    @field_validator("game")
    @classmethod
    def _is_a_game(cls, game: str) -> str:
        if game.strip().lower() not in GAMES:
            raise ValueError(f"is not a game. Write one of {', '.join(GAMES)}")
        return game.strip().lower()

    @field_validator("currency")
    @classmethod
    def _is_a_currency(cls, currency: str) -> str:
        if not re.fullmatch("[A-Z]{3}", currency.strip().upper()):
            raise ValueError('is not a currency. Write its three-letter code, such as "CAD"')
        return currency.strip().upper()

    @model_validator(mode="after")
    def _limits_agree(self) -> Self:
        if self.min_bet > self.max_bet:
            raise ValueError("min_bet is above max_bet. Lower the one or raise the other")
        if self.smallest_chip > self.min_bet:
            raise ValueError("smallest_chip is above min_bet, so a win could round to nothing. Lower it")
        return self

    @property
    def limits(self) -> Limits:
        decimals = decimals_of(self.currency)
        return Limits(
            self.currency,
            decimals,
            self.min_bet,
            self.max_bet,
            self.smallest_chip,
            self.rounding,
            self.max_payout,
            self.spot_limits,
        )


class Bus(NamedTuple):
    port: str
    baud: int
    framing: Framing
    echo: bool
    modules: list[Module]


class TableConfig(Section):
    table: TableSection
    rules: SerializeAsAny[Section] = Field(default_factory=dict, validate_default=True)
    shoe: ShoeSection
    sensors: list[SensorsSection] = Field([], max_length=32)
    chips: ChipsSection | None = None
    chip_readers: list[ChipReadersSection] = Field([], max_length=35)
    mqtt: MqttSection = MqttSection()
    display: DisplaySection = DisplaySection()

    @field_validator("rules", mode="plain")
    @classmethod
    def _are_the_games(cls, rules: Any, info: ValidationInfo) -> Section:
        if "table" not in info.data:
            return Section()  # The game is not known, and that error is reported.
        return GAMES[info.data["table"].game].rules_model.model_validate(rules, context=info.context)

    @model_validator(mode="after")
    def _shoe_plays_its_game(self) -> Self:
        served = [
            name for name, game in GAMES.items() if tuple(hand.name for hand in game.spec.hands) == angeleye.HANDS
        ]
        if self.shoe.protocol == "angeleye" and self.table.game not in served:
            raise ValueError(
                f'shoe.protocol = "angeleye" is for {", ".join(served)} alone. Use another shoe for {self.table.game}'
            )
        return self

    @model_validator(mode="after")
    def _keyed_bets_have_names_of_their_own(self) -> Self:
        game = self.game()
        spec = game.widest_spec()
        for name in game.rules.keyed_bets.keys() & {*spec.bet_labels, *(sign.name for sign in spec.signs)}:
            raise ValueError(f"rules.keyed_bets: {name!r} is already a spot of {spec.name}. Give the bet another name")
        return self

    @model_validator(mode="after")
    def _limits_are_for_its_spots(self) -> Self:
        known = self.game().spec.opening_spots
        for spot in self.table.spot_limits.keys() - known:
            raise ValueError(
                f"table.spot_limits: {spot[:40]!r} is no bet made before this table's deal. {suggest(spot, known)}"
            )
        return self

    @model_validator(mode="after")
    def _wiring_is_sound(self) -> Self:
        known = self.input_names()
        for number, module in enumerate(self.sensors, 1):
            for name in filter(None, module.wiring):
                if name not in known:
                    raise ValueError(
                        f"sensors[{number}].wiring: {name!r} is no spot, sensor or key of this table's "
                        f"{self.table.seats} seats. {suggest(name, known)}"
                    )
        for name, uses in Counter(name for module in self.sensors for name in module.wiring if name).items():
            if uses > 1:
                raise ValueError(f"sensors.wiring names {name!r} twice. Give each spot and key one input")
        return self

    @model_validator(mode="after")
    def _buses_are_sound(self) -> Self:
        for number, module in enumerate(self.sensors, 1):
            if module.port == self.shoe.port:
                raise ValueError(f"sensors[{number}].port is the shoe's port. Give each its own adapter")
            for other in (other for other in self.sensors[: number - 1] if other.port == module.port):
                if other.unit == module.unit:
                    raise ValueError(f"sensors[{number}].unit is taken on that port. Give each module its own unit")
                if (other.baud, other.echo) != (module.baud, module.echo):
                    raise ValueError(f"sensors[{number}].baud or .echo differs on a shared port. Make them the same")
                if other.framing != module.framing:
                    raise ValueError(
                        f"sensors[{number}].parity or .stop_bits differs on a shared port. Make them the same"
                    )
        return self

    @model_validator(mode="after")
    def _readers_are_sound(self) -> Self:
        if self.chip_readers and not self.chips:
            raise ValueError('chip_readers need the values of the chips. Add [chips], with inventory = "chips.csv"')
        known, wired = self.bet_spots(), set[str]()
        owners = {self.shoe.port: "the shoe"} | {module.port: "the sensors" for module in self.sensors}
        for number, section in enumerate(self.chip_readers, 1):
            key = f"chip_readers[{number}]"
            if (owner := owners.setdefault(section.port, key)) != key:
                raise ValueError(
                    f"{key}.port is also the port of {owner}. Give each bus of readers its own adapter and one section"
                )
            for name in filter(None, section.wiring):
                if name not in known:
                    raise ValueError(
                        f"{key}.wiring: {name!r} is no bet spot of this table's {self.table.seats} seats. "
                        f"{suggest(name, known)}"
                    )
                if name in wired:
                    raise ValueError(f"chip_readers.wiring names {name!r} twice. Give each spot one reader")
                wired.add(name)
        return self

    def game(self) -> AnyGame:
        return GAMES[self.table.game](self.rules, self.table.limits)

    def input_names(self) -> list[str]:
        """Every spot, card sensor and key that could be wired."""
        signs = self.game().spec.sign_names(self.table.seats)
        return [*self.bet_spots(), *signs, *(f"key.{key}" for key in vocabulary().wired_keys)]

    def bet_spots(self) -> list[str]:
        seats = range(1, self.table.seats + 1)
        return [f"{seat}.{spot}" for spot in self.game().spec.spot for seat in seats]

    def reader_buses(self) -> list[ReaderBus]:
        return [section.bus() for section in self.chip_readers]

    def inventory_file(self) -> InventoryFile | None:
        return self.chips.file(self.table.currency) if self.chips else None

    def buses(self) -> list[Bus]:
        buses: dict[str, Bus] = {}
        for number, section in enumerate(self.sensors, 1):
            bus = buses.setdefault(section.port, Bus(section.port, section.baud, section.framing, section.echo, []))
            bus.modules.append(section.module(f"sensors-{number}"))
        return list(buses.values())
