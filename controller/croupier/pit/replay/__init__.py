"""How a recorded round lay on the felt, for the replay and the dispute file."""
