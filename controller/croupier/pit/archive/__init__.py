"""The pit's hash-chained record of the floor. Nothing here touches the network or runs a rule."""
