"""The pit under a large floor, on each engine: `python -m tools.bench.pit`. Exits 1 if an event is lost.

One Mosquitto on loopback, `croupier pit` in a process of its own with a durable archive, and its page in Chromium.
The tables replay recorded play from this process. They, the broker, the database and the browser share the pit's cores.
"""

import argparse
import json
import os
import random
import statistics
import sys
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from croupier.config.archive import Server
from croupier.config.broker import Access
from croupier.demo.simulated_floor import SimulatedFloor
from croupier.journal.times import epoch_ms
from croupier.pit.archive import audit
from croupier.pit.archive.engines import reading
from croupier.pit.archive.reads import lookup
from croupier.pit.archive.writer import Archive
from croupier.pit.reports import queries
from croupier.pit.service import spare_the_collector
from tests.support.browser import LARGE, Screen, Served, chromium
from tests.support.configs import toml
from tests.support.mosquitto import Mosquitto
from tests.support.postgres import Postgres
from tests.support.programs import find_program, wait_for
from tools.bench.replayed import ReplayedTable, play, record

ENGINES = ("sqlite", "postgres")
RATES = (2000, 3000, 4000, 5000, 6000, 7000, 8000)
RUNG_S = 5
SERIAL_STEPS = 10_000
BATCH = 100  # events to a commit, where the archive is timed alone

SQLITE_SIZE = "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
POSTGRES_SIZE = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"

# When each tile was painted as held: the task after the next frame.
NOTE_HOLDS = """() => {
  window.holds = [];
  let held = new Set();
  new MutationObserver(() => {
    const were = held;
    held = new Set([...document.querySelectorAll("#urgent [data-need=held]")].map((tile) => tile.dataset.table));
    for (const table of [...held].filter((each) => !were.has(each))) {
      requestAnimationFrame(() => setTimeout(() => holds.push([table, Date.now()])));
    }
  }).observe(document.querySelector("#urgent"), { subtree: true, childList: true });
}"""


def cpu_s(pid):
    """With that of its children, the ended ones included."""
    used = 0
    with suppress(OSError):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        used = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
        used += sum(map(cpu_s, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))
    return used


class Rig(ExitStack):
    """A pit on one engine, and a floor of which it has fetched the first round or two."""

    def __init__(self, folder, engine, recordings, count):
        super().__init__()
        self._folder, self._engine, self._rng = folder, engine, random.Random(0)
        self.tables = [ReplayedTable(recordings[number % len(recordings)], number) for number in range(count)]

    def start(self):
        folder, self.processes = self._folder, {}
        broker = self.enter_context(Mosquitto(folder, "allow_anonymous true\nmax_queued_messages 20000\n"))
        self._port = broker.port
        self.place, section = folder / "archive.sqlite3", {"archive": "archive.sqlite3"}
        if self._engine == "postgres":
            server = self.enter_context(Postgres(durable=True))
            self.place, self.processes["database"] = self.enter_context(server.database()), server.process.pid
            (folder / "archive.password").write_text(self.place.password)
            section = {"archive": self.place.url, "archive_password_file": "archive.password"}
        (folder / "pit.toml").write_text(toml({"pit": section | {"port": 0}, "mqtt": {"port": broker.port}}))
        self.pit = self.enter_context(Served(folder / "pit.log", "pit", folder / "pit.toml"))
        self.processes |= {"pit": self.pit.process.pid, "broker": broker.process.pid}
        wait_for(lambda: "croupier_broker_connected 1" in self._metrics(), "the pit")
        for table in self.tables:
            for _ in range(self._rng.randrange(1, 36)):  # so that the floor's rounds do not all end together
                table.step()
            table.unsent = []
        self.floor, began_s = SimulatedFloor(self.tables, Access("127.0.0.1", broker.port)), time.monotonic()
        self.floor.connection.start()
        self.callback(self.floor.connection.stop)
        self._counted_to = self._archived = 0
        assert self.catches_up(180), "the pit did not fetch the first events"
        print(f"  a new pit fetched {self.sent()} events in {time.monotonic() - began_s:.1f} s")

    def _metrics(self):
        with urllib.request.urlopen(f"{self.pit.url}/metrics", timeout=30) as response:
            return response.read().decode()

    def memory_mib(self):
        pages = int(Path(f"/proc/{self.pit.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGESIZE") / 2**20

    def sent(self):
        return sum(len(table.events) for table in self.tables)

    def behind(self):
        with reading(self.place) as db:
            self._archived += db.value("SELECT count(seq) FROM records WHERE id > ?", (self._counted_to,))
            self._counted_to = lookup.last_record(db)
        return self.sent() - self._archived

    def catches_up(self, seconds):
        deadline_s = time.monotonic() + seconds
        while self.behind() > 0 and time.monotonic() < deadline_s:
            until_s = time.monotonic() + 0.25
            while (left_s := until_s - time.monotonic()) > 0:
                self.floor.serve(left_s)
        return self.behind() <= 0

    @contextmanager
    def playing(self, rate, seconds):
        """Ends once all is sent. Gives what will then hold the events a second, and each process's share of a core."""

        def counts():
            used = {name: cpu_s(pid) for name, pid in self.processes.items()}
            return used | {"tables": time.process_time()}

        began_s, before, rates = time.monotonic(), counts(), {}
        with ThreadPoolExecutor(1) as thread:
            reached = thread.submit(play, self.floor, self._port, rate, seconds, self._rng)
            yield rates
        rates["events"] = reached.result()
        rates |= {name: (count - before[name]) / (time.monotonic() - began_s) for name, count in counts().items()}


def cores(rates):
    return ", ".join(f"{name} {share:.0%}" for name, share in rates.items() if name != "events")


def spread(values_ms):
    ordered = sorted(values_ms)
    p99 = ordered[min(len(ordered) - 1, int(0.99 * len(ordered)))]
    return f"median {statistics.median(ordered):.1f} ms, p99 {p99:.1f} ms, worst {ordered[-1]:.1f} ms"


def live_pace(rig, seconds):
    with chromium() as browser, Screen(browser, f"{rig.pit.url}/pit", LARGE, record=False) as screen:
        screen.sign_in("bench", "any")
        wait_for(lambda: screen(".summary b").first.inner_text() == str(len(rig.tables)), "every table")
        screen.page.evaluate(NOTE_HOLDS)
        earlier, memory = [len(table.events) for table in rig.tables], []
        ends = sorted(count for table in rig.tables for count in table.coming_ends())
        steps = ends[len(rig.tables) * seconds // 60]  # in which the floor plays a round for each table and minute
        with rig.playing(sum(table.coming_events(steps) for table in rig.tables) / seconds, seconds) as rates:
            for _ in range(10):
                screen.page.wait_for_timeout(seconds * 100)
                memory.append(rig.memory_mib())
        screen.page.wait_for_timeout(1500)
        painted = screen.page.evaluate("holds")
    timed = [
        json.loads(body) for table, start in zip(rig.tables, earlier, strict=True) for body in table.events[start:]
    ]
    pace = (
        rates["events"] * 60 * sum(event["type"] == "round_settled" for event in timed) / len(timed) / len(rig.tables)
    )
    print(f"  {len(rig.tables)} tables for {seconds} s at {pace:.2f} rounds a minute each: ", end="")
    print(f"{rates['events']:.0f} events a second; of a core, {cores(rates)}")
    report_alarms([event for event in timed if event["type"] == "alarm_raised"], painted)
    print(f"  the pit's memory at each tenth of the run, MiB: {' '.join(f'{each:.1f}' for each in memory)}")


def report_alarms(raised, painted):
    delays = []
    for alarm in raised:
        at_ms = epoch_ms(alarm["time"])
        delays.append(
            min((ms - at_ms for table, ms in painted if table == alarm["table"] and ms >= at_ms), default=None)
        )
    seen = [delay for delay in delays if delay is not None]
    print(f"  from a wrong card to its painted tile, {len(seen)} of {len(raised)} alarms: ", end="")
    print(f"{spread(seen)}; {sum(delay > 1000 for delay in seen)} over a second" if seen else "none")


def highest_rate(rig, tried):
    """A rate is held if the archive has every event a second after the last."""
    held, limit = 0, "nothing that was tried"
    for rate in tried:
        used_s, sent = -cpu_s(rig.processes["pit"]), rig.sent()
        with rig.playing(rate, RUNG_S) as rates:
            pass
        kept_up = rig.catches_up(1)
        verdict = "held" if kept_up else f"{rig.behind()} behind"
        print(f"    {rates['events']:.0f} events a second: {verdict}, {rig.memory_mib():.0f} MiB; ", end="")
        rig.catches_up(60)  # Its CPU time is comparable only once it has dealt with every event.
        used_s += cpu_s(rig.processes["pit"])
        print(f"{cores(rates)}; the pit's CPU {1e6 * used_s / (rig.sent() - sent):.0f} µs an event")
        held = max(held, rates["events"]) if kept_up else held
        if not kept_up or rates["events"] < 0.99 * rate:
            limit = "the tables' process, which could go no faster" if kept_up else limit_of(rates)
            break
    print(f"  highest rate held for {RUNG_S} s: {held:.0f} events a second, limited by {limit}")


def limit_of(rates):
    if rates["pit"] > 0.75:
        return "the pit's one core"
    if sum(rates.values()) - rates["events"] > 0.85 * len(os.sched_getaffinity(0)):
        return "the cores that these programs share"
    return "waiting, for the disk or for other work on this computer"


def compare_with_journals(rig):
    """Gives how many tables differ."""
    rig.catches_up(60)
    with reading(rig.place) as db:
        kept = [list(lookup.bodies(db, lookup.journals(db, table.id))) for table in rig.tables]
    unequal = sum(bodies != table.events for bodies, table in zip(kept, rig.tables, strict=True))
    print(f"  archived {sum(map(len, kept))} of {rig.sent()} events; {unequal} tables differ from their journal")
    return unequal


def look_ups(rig):
    rng, took = random.Random(0), []
    for _ in range(100):
        table, began_s = rng.choice(rig.tables), time.perf_counter()
        asked = {"table": table.id, "at": str(epoch_ms(json.loads(rng.choice(table.events))["time"]))}
        with reading(rig.place) as db:
            near = queries.rounds(db, asked)
        if near["rounds"]:
            with reading(rig.place) as db:
                assert queries.one_round(db, asked | {"round": str(near["rounds"][near["found"]]["round"])})["events"]
            took.append(1000 * (time.perf_counter() - began_s))
    with reading(rig.place) as db:
        began_s = time.perf_counter()
        audit.verify(db)
        verified_s, rounds = time.perf_counter() - began_s, db.value("SELECT count(*) FROM rounds")
        size = db.value(POSTGRES_SIZE if isinstance(rig.place, Server) else SQLITE_SIZE)
    print(f"  a round found by table and time, and read: {spread(took)}; verify {verified_s:.1f} s")
    print(f"  {rig.sent() / rounds:.1f} events and {size / rounds:.0f} bytes a round, indexes and projections included")


def serial_part(rig):
    """Hashing, projections and the commit, which pits on one database take turns at."""
    rig.pit.kill()
    serial_s, count = 0, 0
    with Archive(rig.place) as archive:
        streams = {table.id: archive.stream(table.id) for table in rig.tables}
        for table in rig.tables * max(1, SERIAL_STEPS // len(rig.tables)):
            table.unsent = []
            table.step()
            for body in table.unsent:
                archive.keep(streams[table.id], json.loads(body), body)
                count += 1
                if count % BATCH == 0:
                    began_s = time.perf_counter()
                    archive.commit()
                    serial_s += time.perf_counter() - began_s
    if serial_s:
        print(f"  under the chain's lock, at {BATCH} events a commit: {1e6 * serial_s / count:.0f} µs an event")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=2000)
    parser.add_argument("--seconds", type=int, default=90, help="at the live pace")
    parser.add_argument("--engine", choices=ENGINES, help="by default, each")
    parser.add_argument("--rates", type=int, nargs="+", help="try only these events a second, with no browser")
    options = parser.parse_args()
    if not (100 <= options.tables <= 2400 and 10 <= options.seconds <= 1200):
        parser.error("give 100 to 2400 tables, and 10 to 1200 seconds")
    sys.stdout.reconfigure(line_buffering=True)
    unequal = 0
    with tempfile.TemporaryDirectory(prefix="croupier-bench-") as name:
        events_each = (sum(options.rates or RATES) * RUNG_S + 2 * SERIAL_STEPS) // options.tables
        rounds = 5 + events_each // 20 + (0 if options.rates else options.seconds // 30)  # The shortest has 20 events.
        recordings = [record(Path(name), number, rounds) for number in range(1, 13)]
        spare_the_collector()  # Its pauses would keep the tables from their rate.
        for engine in [options.engine] if options.engine else ENGINES:
            if engine == "postgres" and not find_program("initdb"):
                print("postgres is left out. On Debian: sudo apt install postgresql")
                continue
            print(f"On {engine}:")
            with Rig(Path(name, engine), engine, recordings, options.tables) as rig:
                rig.start()
                if not options.rates:
                    live_pace(rig, options.seconds)
                highest_rate(rig, options.rates or RATES)
                unequal += compare_with_journals(rig)
                if not options.rates:
                    look_ups(rig)
                    serial_part(rig)
    return 1 if unequal else 0


if __name__ == "__main__":
    sys.exit(main())
