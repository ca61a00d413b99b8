"""The running table: drivers and commands in, through the table and the journal, and out to the broker."""
