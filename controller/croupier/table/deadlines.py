"""A deadline is a time on the table's clock, or None when nothing is awaited."""


def earliest(*deadlines_ms: int | None) -> int | None:
    due = [ms for ms in deadlines_ms if ms is not None]
    return min(due) if due else None
