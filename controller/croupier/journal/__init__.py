"""The table's durable, hash-chained record, which is also its outbox."""
