"""The pit: every table's events in one archive, and the whole floor on one page."""
