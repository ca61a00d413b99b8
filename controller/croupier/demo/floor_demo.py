"""`croupier demo --tables N`: the real pit, over a floor that plays by itself."""

import random
import signal
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Final

from croupier.config.broker import Access, MqttSection
from croupier.config.pit import PitConfig, PitSection
from croupier.demo.browser import open_page
from croupier.demo.more_bets import rules_with_more_bets
from croupier.demo.simulated_day import SimulatedDay
from croupier.demo.simulated_floor import SimulatedFloor, room_for_journals
from croupier.demo.simulated_table import SimulatedTable
from croupier.games import GAMES
from croupier.journal.times import now_ms
from croupier.mqtt.embedded import embedded_broker, free_port
from croupier.pit.archive.projections.hours import HOUR_MS
from croupier.pit.service import run_pit

_HOST: Final = "127.0.0.1"
_SHIFT_HOURS: Final = 8
_BETTING_S: Final = 12  # A visitor who has typed a count can send and confirm it in this time.
_PAST_HOURS: Final = 10  # One shift has then been counted, and the next is under way.
_PAST_ROUNDS: Final = 400  # The tables share these, so that the reports have something to show from the start.
_MAX_STEPS_A_SECOND: Final = 40  # This is for the whole floor, since the embedded broker is slow.


def run_floor_demo(tables: int, port: int | None, open_browser: bool, *, keyed: bool, more_bets: bool) -> None:
    """Runs until a signal comes. Raises ListenError."""

    def started(url: str) -> None:
        print(f"Open {url}/pit", flush=True)
        if open_browser:
            open_page(f"{url}/pit")

    print(f"Opening a SIMULATED floor of {tables}: no real cards, chips or money. Ctrl-C stops it.", flush=True)
    rng, access = random.Random(), Access(_HOST, free_port())
    step_s = max(1.5, tables / _MAX_STEPS_A_SECOND)
    with ExitStack() as stack:
        _unwind_on_signals()
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="croupier-")))
        floor = []
        with room_for_journals(tables):
            for number in range(1, tables + 1):
                game, sees = list(GAMES)[(number - 1) % len(GAMES)], number % 2 == 0 and not keyed
                rules = rules_with_more_bets(game) if more_bets else {}
                floor.append(SimulatedTable(folder, number, rng, mistakes=0.04, sees=sees, game=game, rules=rules))
                stack.enter_context(floor[-1].journal)
        first_hour = now_ms() // HOUR_MS - _PAST_HOURS
        opening_ms, *changes_ms = ((first_hour + hours) * HOUR_MS for hours in range(0, 25, _SHIFT_HOURS))
        for number, table in enumerate(floor, 1):
            table.unkeyed = 0.1 if number % 5 == 0 else 0  # Every fifth table's variance is unknown.
            day = SimulatedDay(table, changes_ms, rng, loses=number == 3)
            day.play_the_past(opening_ms, now_ms(), max(1, min(120, _PAST_ROUNDS // tables)))
            table.patience = round(45 / step_s)
        while floor[0].engine.table.phase != "paying":
            floor[0].step()
        floor[0].draw()  # This overdraw gives a visitor something to answer at once.
        stack.enter_context(embedded_broker(access.port))
        stack.enter_context(SimulatedFloor(floor, access).playing(step_s, rng, _BETTING_S))
        shifts = [f"{(first_hour + hours) % 24}:00" for hours in range(0, 24, _SHIFT_HOURS)]
        keys = {"archive": folder / "archive.sqlite3", "port": free_port(8090) if port is None else port}
        pit = PitSection.model_validate(keys | {"day_starts": shifts[0], "shifts": shifts})
        run_pit(PitConfig(pit=pit, mqtt=MqttSection(port=access.port)), started, demo=True)


def _unwind_on_signals() -> None:
    """Makes sure that no file is left, even if the demo is stopped before its pit is up."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
