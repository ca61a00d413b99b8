"""Answers about any period of time, for the page and as CSV. Those about gaming days are in day/."""
