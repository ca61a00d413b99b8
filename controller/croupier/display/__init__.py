"""The dealer's and players' pages. They know the table through MQTT alone."""
