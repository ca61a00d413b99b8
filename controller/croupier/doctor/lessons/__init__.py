"""Lessons, in which the installer shows each card, spot or chip in turn and the doctor writes down what it sees."""
