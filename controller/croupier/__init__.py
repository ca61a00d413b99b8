"""The daemon under a live casino table."""
