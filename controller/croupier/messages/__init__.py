"""Every MQTT topic and payload. A field that is not listed here is never published."""
