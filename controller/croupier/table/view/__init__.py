"""The public state, and its words."""
