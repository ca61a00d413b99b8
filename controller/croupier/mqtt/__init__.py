"""Connections to a broker, and the embedded broker."""
