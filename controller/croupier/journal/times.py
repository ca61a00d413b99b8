"""The wall clock, and times as the record writes them."""

import time
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Final

_EPOCH: Final = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND: Final = timedelta(milliseconds=1)


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def epoch_ms(text: str) -> int:
    """Raises ValueError unless it is RFC 3339, with its zone."""
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is None or not 1969 < moment.year < 9000:
        raise ValueError("a time has a zone, and is from 1970 on")
    return (moment - _EPOCH) // _MILLISECOND


def rfc3339(at_ms: int) -> str:
    hour, ms = divmod(at_ms, 3_600_000)
    return f"{_hour(hour)}:{ms // 60_000:02}:{ms // 1000 % 60:02}.{ms % 1000:03}Z"


@lru_cache(1)
def _hour(since_epoch: int) -> str:
    """Every card is stamped, and the calendar is slow."""
    return (_EPOCH + timedelta(hours=since_epoch)).isoformat()[:13]
