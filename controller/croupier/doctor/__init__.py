"""The installer's checks of a table that is not running, its live view, and its learning of wiring and codes."""
