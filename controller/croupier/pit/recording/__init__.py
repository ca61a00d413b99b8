"""The way from the broker to the archive. Start at recorder.py, which drives the rest from one thread."""
