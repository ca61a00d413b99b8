"""The dispute file: one round as a page, which carries the records that it was drawn from."""
