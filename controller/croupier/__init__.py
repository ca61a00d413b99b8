"""The daemon under a live casino table."""

__version__ = "0.4.0"
