"""The gaming day: its report, the players' ratings, and surveillance's view."""
