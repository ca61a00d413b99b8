"""The files of a floor's brokers: accounts, ACLs, bridges and TLS."""
