"""Reads the text and CSV files that people write, in the forms in which their programs save them."""
