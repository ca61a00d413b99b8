"""One round: its record, what may be said of it, its payout lines and its revision."""
