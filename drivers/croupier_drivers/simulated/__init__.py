"""Devices on the far side of ptys, so that the real drivers run with no hardware."""

from croupier_drivers.simulated.bus import SimulatedBus
from croupier_drivers.simulated.chips import SimulatedChips
from croupier_drivers.simulated.readers import SimulatedReaders
from croupier_drivers.simulated.shoe import SimulatedShoe

__all__ = ["SimulatedBus", "SimulatedChips", "SimulatedReaders", "SimulatedShoe"]
