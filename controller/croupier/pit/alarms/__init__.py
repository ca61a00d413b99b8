"""The pit's own alarms: keeping them, naming them, and sending them on."""
