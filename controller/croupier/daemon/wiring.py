"""What a config means for the table and its drivers."""

from croupier.config.devices import inventory_as_config
from croupier.config.table import TableConfig
from croupier.table.setup import SHOE, Setup
from croupier_drivers.chips.chip_readers import ChipReaders, reader_of
from croupier_drivers.readings import Report
from croupier_drivers.sensors.sensor_bus import SensorBus
from croupier_drivers.shoes.shoe import Shoe


def setup_of(config: TableConfig, *, simulated: bool) -> Setup:
    table = config.table
    return Setup(
        game=table.game,
        seats=table.seats,
        limits=table.limits,
        rules=config.rules.model_dump(mode="json"),
        pay_ms=round(table.pay_seconds * 1000),
        deal_guard_ms=table.deal_guard_ms,
        key_guard_ms=table.key_guard_ms,
        carry_stakes=table.carry_stakes,
        language=table.language,
        modules={
            module.device: [name for name in module.wiring if name and not name.startswith("key.")]
            for bus in config.buses()
            for module in bus.modules
        },
        readers={reader_of(spot): [spot] for bus in config.reader_buses() for spot in bus.spots.values()},
        simulated=simulated,
        deal_pause_ms=table.deal_pause_ms,
        landing_ms=table.landing_ms,
        reveal_ms=table.reveal_ms,
        alert_payout=table.alert_payout,
        tray_tolerance=table.tray_tolerance,
    )


def drivers_of(config: TableConfig, report: Report) -> list[Shoe | SensorBus | ChipReaders]:
    """Raises ConfigError."""
    shoe = config.shoe
    buses = [SensorBus(bus.port, bus.baud, bus.modules, bus.echo, report, bus.framing) for bus in config.buses()]
    inventory = config.inventory_file()
    with inventory_as_config():
        readers = [ChipReaders(config.reader_buses(), inventory, report)] if inventory and config.chip_readers else []
    return [Shoe(SHOE, shoe.port, shoe.baud, shoe.codec(), shoe.reread_ms, report, shoe.framing), *buses, *readers]
