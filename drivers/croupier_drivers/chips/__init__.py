"""The RFID readers that say which chips lie on each spot."""
