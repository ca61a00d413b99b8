"""The files of a floor's Mosquitto brokers: accounts, ACLs, bridges and TLS."""
