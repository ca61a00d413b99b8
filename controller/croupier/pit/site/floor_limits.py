"""Every table's limits, read from its state when the page that changes many at once asks."""

from contextlib import suppress
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from croupier.pit.board import FloorBoard
from croupier.pit.recording.vetting import ShortText, WholeNumber


class _Limits(BaseModel):
    min_bet: WholeNumber
    max_bet: WholeNumber
    currency: ShortText
    decimals: int = Field(ge=0, le=8)


class _State(BaseModel):
    limits: _Limits
    coming_limits: _Limits | None = None
    seats: list[Any] = Field(max_length=64)


def limits_on(board: FloorBoard) -> dict[str, Any]:
    """A table whose state cannot be read is left out."""
    tables = []
    for tile in board.since().tiles:
        with suppress(ValidationError):
            state = _State.model_validate_json(board.state(tile.table) or b"")
            tables.append(
                state.model_dump(include={"limits", "coming_limits"}) | {"table": tile.table, "seats": len(state.seats)}
            )
    return {"ok": True, "tables": tables}
