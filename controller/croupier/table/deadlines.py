"""A deadline is a time on the table's clock, or None when nothing is awaited."""


def earliest(*deadlines_ms: int | None) -> int | None:
    first = None
    for ms in deadlines_ms:
        if ms is not None and (first is None or ms < first):
            first = ms
    return first
