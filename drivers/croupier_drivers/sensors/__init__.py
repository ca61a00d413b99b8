"""The Modbus modules to which bet sensors, card sensors and keys are wired."""
