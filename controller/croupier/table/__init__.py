"""The pure core: one stamped input in, events out. It has no clock, thread, I/O or randomness."""
