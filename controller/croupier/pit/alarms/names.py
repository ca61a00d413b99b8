"""What people call each kind of alarm, a table's or the pit's."""

from typing import Final

from croupier.messages.code_names import CODE_NAMES
from croupier.pit.alarms import floor_alarms
from croupier.pit.alarms.table_alarms import OF_STAFF
from croupier.words import Words, _

NAMES: Final[dict[str, Words]] = {
    **CODE_NAMES,
    **OF_STAFF,
    **floor_alarms.NAMES,
    "offline": _("Offline"),
    "silent": _("Out of touch"),
    "event_differs": _("Event changed"),
    "chain_differs": _("Journal rewritten"),
    "rolled_back": _("Journal rolled back"),
    "journal_changed": _("Another journal"),
    "events_missing": _("Events missing"),
    "two_tables": _("Two tables have this id"),
    "clock_forward": _("Clock jumped forward"),
    "clock_back": _("Clock jumped back"),
    "clock_differs": _("Clocks differ"),
}
