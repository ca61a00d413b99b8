"""What the table knows of its shoe: the count of its cards, the checks of its shuffle, and its own results."""
