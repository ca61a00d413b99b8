"""What a round's file leaves out, though it happened under that round's number: the tray, and who comes and goes."""

from typing import Final

from croupier.messages.events import TRAY_ALARMS
from croupier.messages.payload import EventFields

_EVENTS: Final = (
    *("table_opened", "table_counted", "table_closed", "tray_filled", "tray_credited", "bought_in", "entry_amended"),
    *("player_seated", "player_unseated", "stakes_given"),
)
# An `adjust` that is sent during a round is for an earlier one.
OTHER_COMMANDS: Final = (
    *("open_table", "count_table", "close_table", "fill", "credit", "buy_in", "amend_entry"),
    *("seat_player", "unseat_player", "adjust"),
)


def is_of_play(event: EventFields) -> bool:
    return event["type"] not in _EVENTS and event.get("code") not in TRAY_ALARMS
