"""Serial and network ports, and what every polled bus needs, whatever the device."""
