"""The chips: the bets, the stacks that readers see, what must move, and the limits."""
