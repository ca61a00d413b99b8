"""Checks of the shoe, the sensor modules and the chip readers, and searches for their right settings."""
