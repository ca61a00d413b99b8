"""Learns which input is which spot, sensor or key, by asking for each in turn and seeing what changes."""

import json
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Final, NamedTuple

from croupier.doctor.findings import DoctorError
from croupier.doctor.lessons.keyboard import Keyboard
from croupier_drivers.sensors.debounce import KEY_PREFIX
from croupier_drivers.sensors.sensor_bus import POLL_S

_STEADY_S: Final = 0.3  # This is longer than a hand takes to pass over the neighbouring spots.
_KEYS: Final = "Enter skips one, s and Enter skips the rest of its kind, q and Enter finishes."


def toml_list(names: list[str]) -> str:
    """A house names its keyed bets in its own language, so accents are printed as they are."""
    return json.dumps(names, ensure_ascii=False)


class Input(NamedTuple):
    section: int  # Sections are numbered from 1, in the config's order.
    number: int
    label: str

    def __str__(self) -> str:
        return self.label


class Lesson:
    def __init__(self, high: Callable[[], frozenset[Input]], say: Callable[[str], None], wait_s: float) -> None:
        self._high, self._say, self._wait_s = high, say, wait_s
        self._keyboard = Keyboard()
        self.at_rest = high()
        self.names: dict[Input, str] = {}

    def run(self, prompts: Mapping[str, str]) -> None:
        self._say("Take every chip and card off the table and every finger off the keys. Then press Enter.")
        self._keyboard.line(self._wait_s)
        self.at_rest = self._high()
        self._say(_KEYS)
        skipped = set()
        for name, prompt in prompts.items():
            kind = KEY_PREFIX if name.startswith(KEY_PREFIX) else name.partition(".")[2]
            typed = None if kind in skipped else self._learn(name, prompt)
            if typed == "q":
                return
            if typed == "s":
                skipped.add(kind)

    def wiring(self, section: int, first: int) -> list[str]:
        mine = {each.number: name for each, name in self.names.items() if each.section == section}
        return [mine.get(number, "") for number in range(first, max(mine, default=first) + 1)]

    def _learn(self, name: str, prompt: str) -> str | None:
        """Gives what was typed instead, if anything was."""
        is_key = name.startswith(KEY_PREFIX)
        self._say(prompt)
        for changed in self._changes(0 if is_key else _STEADY_S):
            if isinstance(changed, str):
                return changed
            if len(changed) > 1:
                self._say(f"  Several are on: {', '.join(map(str, sorted(changed)))}. Leave only {name}.")
            for found in changed if len(changed) == 1 else ():
                if found in self.names:
                    self._say(f"  That is {self.names[found]}'s input. If it is {name} too, their wires touch.")
                    continue
                self.names[found] = name
                polarity = ", inverted" if found in self.at_rest else ""
                self._say(f"  {name} is {found}{polarity}. {'Let go' if is_key else 'Take it off'}.")
                return self._await_rest(found)
        self._say(f"  Nothing came, so {name} is skipped.")
        return None

    def _await_rest(self, found: Input) -> str | None:
        for changed in self._changes(0):
            if isinstance(changed, str):
                return changed
            if found not in changed:
                return None
        raise DoctorError(f"{found} stays on. Clear the spot, or adjust its sensor, and start again.")

    def _changes(self, steady_s: float) -> Iterator[frozenset[Input] | str]:
        """Gives each set of inputs that stays changed for `steady_s`, and each typed line, until the wait is over."""
        last, told, since_s = None, None, time.monotonic()
        until_s = since_s + self._wait_s
        while time.monotonic() < until_s:
            changed = self._high() ^ self.at_rest
            if changed != last:
                last, since_s = changed, time.monotonic()
            if changed != told and time.monotonic() >= since_s + steady_s:
                yield (told := changed)
            if (typed := self._keyboard.line()) is not None:
                yield typed
            time.sleep(POLL_S)
