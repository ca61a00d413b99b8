"""What the poker games share: the ranking of hands, and a round in which each seat plays or folds against the bank."""
