"""Simulated tables to try in a browser."""
