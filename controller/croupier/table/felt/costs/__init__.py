"""What each kind of evidence costs under a hypothesis, in decibans: 10 is one chance in ten, and 20 one in 100."""
