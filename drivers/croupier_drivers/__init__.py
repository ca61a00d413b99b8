"""Drivers for shoes, sensor modules and chip readers. They know no game."""
