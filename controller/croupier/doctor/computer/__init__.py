"""Checks of the table's computer: its ports, its storage and clock, and its broker."""
