"""Real tables on a casino's clock, and an archive that gets their events in any order."""

import csv
import io
import json
import random
from contextlib import ExitStack
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from croupier.config.gaming_day import GamingDayKeys
from croupier.journal.times import rfc3339
from croupier.pit.archive import audit
from croupier.pit.archive.engines import reading
from croupier.pit.archive.writer import Archive
from croupier.pit.day.answers import DayAnswers
from croupier.pit.day.calendar import Calendar
from croupier.pit.day.report import day_report
from tests.support.virtual import VirtualTable

KEYS = {"timezone": "America/Toronto", "day_starts": "06:00", "shifts": ["06:00", "14:00", "22:00"]}
CALENDAR = Calendar(GamingDayKeys.model_validate(KEYS))
DAY = date(2025, 6, 10)
WINS, LOSES = "TS 9H TD TC", "TS TH 9D TC"  # for the player


def ms(clock):
    """From the midnight that begins DAY, so "29:55" is early on the next."""
    hours, minutes = map(int, clock.split(":"))
    midnight = datetime(DAY.year, DAY.month, DAY.day, tzinfo=ZoneInfo(KEYS["timezone"]))
    return int((midnight + timedelta(hours=hours, minutes=minutes)).timestamp()) * 1000


class Table(VirtualTable):
    def __init__(self, folder, name, game, simulated, **changes):
        self.name, self.simulated, self.time_ms = name, simulated, ms("00:00")
        super().__init__(folder / f"{name}.sqlite3", game, sensors=False, **changes)

    @property
    def time(self):
        return rfc3339(self.time_ms)

    def back_up(self):
        self.close()
        self._backup = self.path.read_bytes()
        self.restart()
        return self

    def restore(self):
        self.close()
        self.path.write_bytes(self._backup)
        self.restart()
        return self

    def replace(self, game=None, **changes):
        """With another computer, which has a new journal."""
        self.close()
        self.path.unlink()
        self.game = game or self.game
        self.restart(sensors=False, **changes)
        return self

    def at(self, clock, do=None, amount=None, **fields):
        self.time_ms = ms(clock)
        if do:
            self.do(do, **fields | ({} if amount is None else {"amount": amount}))
        return self

    def play(self, cards, amount=10):
        """One blackjack round at seat 1, from cards that its shoe could hold."""
        self.do("bet", seat=1, spot="main", amount=amount)
        self.deal(cards)
        self.do("stand", "reveal", "next")
        return self


def _runs(events):
    """Each begins with a new journal, or with one that was restored."""
    runs = []
    for event in events:
        if not runs or event["seq"] <= runs[-1][-1]["seq"]:
            runs.append([])
        runs[-1].append(event)
    return runs


class Casino(ExitStack):
    def __init__(self, folder, place=None):
        super().__init__()
        self.folder, self.place, self.tables = folder, place or folder / "archive.sqlite3", []
        self.archive = self.enter_context(Archive(self.place, durable=False))

    def table(self, name="t-1", game="blackjack", simulated=False, **changes):
        self.tables.append(Table(self.folder, name, game, simulated, **changes))
        self.callback(self.tables[-1].close)
        return self.tables[-1]

    def deliver(self, lose=lambda event: False):
        for table in self.tables:
            for run in _runs(table.events):
                stream = self.archive.take_up(table.name, run[0]["journal"], simulated=table.simulated)
                table.stream = stream.id
                for event in random.Random(1).sample(run, len(run)):
                    if not lose(event):
                        self.archive.keep(stream, event, json.dumps(event))
        self.archive.commit()
        return self

    def report(self, days_later=0, now="99:00"):
        with reading(self.place) as db:
            return day_report(db, CALENDAR, DAY + timedelta(days_later), ms(now))

    def ask(self, name, **query):
        with reading(self.place) as db:
            return DayAnswers(CALENDAR).by_name[name](db, {"day": DAY.isoformat()} | query, ())

    def sheet(self, name, **query):
        """As the page exports it."""
        file = io.BytesIO()
        with reading(self.place) as db:
            DayAnswers(CALENDAR).write_sheet(db, name, {"day": DAY.isoformat()} | query, file)
        return list(csv.DictReader(io.StringIO(file.getvalue().decode("utf-8-sig"))))

    def verify(self):
        with reading(self.place) as db:
            return audit.verify(db)
