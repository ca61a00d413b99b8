"""What the pit checks that no single table can: the staff, the approved settings, and the books."""
