"""The shoe's driver, a codec for each protocol, and the table that says which code is which card."""
