"""The chip inventory, which gives each chip's value by its UID."""
