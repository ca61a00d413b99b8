"""Benchmarks, long runs, and what writes the generated parts of the project. The Makefile runs them."""
