"""The pit under a large floor: `python -m tools.bench.pit`. Exits 1 if an event is lost at the live pace.

One Mosquitto on loopback, `croupier pit` in a process of its own with a durable archive, and its page in Chromium.
The tables are real engines and journals in this process, so they, the broker and the browser share the pit's cores.
"""

import argparse
import itertools
import json
import os
import random
import re
import statistics
import sys
import tempfile
import time
import urllib.request
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from croupier.config.broker import Access
from croupier.demo.floor import SimulatedFloor, room_for_journals
from croupier.demo.simulated_table import SimulatedTable
from croupier.journal.times import epoch_ms
from croupier.messages.topics import Topics
from croupier.pit import queries
from croupier.pit.archive import audit, lookup
from croupier.pit.archive.engines import reading
from croupier.pit.archive.writer import Archive
from tests.pit.floors import NOON_MS, journal_of
from tests.support.browser import LARGE, Screen, Served, chromium
from tests.support.configs import toml
from tests.support.mosquitto import Mosquitto
from tests.support.programs import wait_for

RATES = (500, 1000, 1500, 2000, 3000, 4000, 6000, 8000)
RUNG_S = 5
SAMPLE_ROUNDS = 60

# When each tile was painted as held: the task after the next frame.
NOTE_HOLDS = """() => {
  window.holds = [];
  new MutationObserver((changes) => {
    const held = changes.filter((each) => each.oldValue !== "held" && each.target.dataset.need === "held");
    for (const { target } of held) {
      requestAnimationFrame(() => setTimeout(() => holds.push([target.dataset.table, Date.now()])));
    }
  }).observe(document.body, { subtree: true, attributeFilter: ["data-need"], attributeOldValue: true });
}"""


class Pit(Served):
    def metrics(self):
        with urllib.request.urlopen(f"{self.url}/metrics", timeout=30) as response:
            return [s for family in text_string_to_metric_families(response.read().decode()) for s in family.samples]

    def total(self, name):
        return sum(sample.value for sample in self.metrics() if sample.name == name)

    def memory_mib(self):
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20

    def cpu_s(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@contextmanager
def running_pit(folder):
    with Mosquitto(folder, "allow_anonymous true\nmax_queued_messages 20000\n") as broker:
        config = {"pit": {"archive": "archive.sqlite3", "port": 0}, "mqtt": {"port": broker.port}}
        (folder / "pit.toml").write_text(toml(config))
        with Pit(folder / "pit.log", "pit", folder / "pit.toml") as pit:
            wait_for(lambda: pit.total("croupier_broker_connected"), "the pit")
            yield pit, Access("127.0.0.1", broker.port), folder / "archive.sqlite3"


def archived(path):
    with reading(path) as db:
        return db.value("SELECT count(*) FROM records WHERE seq IS NOT NULL")


def comes_true(holds, seconds):
    deadline = time.monotonic() + seconds
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.1)
    return holds()


def spread(values_ms):
    ordered = sorted(values_ms)
    p99 = ordered[min(len(ordered) - 1, int(0.99 * len(ordered)))]
    return f"median {statistics.median(ordered):.1f} ms, p99 {p99:.1f} ms, worst {ordered[-1]:.1f} ms"


def sample_play(folder):
    """For each game, one table's events and a state; and how many steps a round takes on a mixed floor."""
    samples, steps = [], []
    for number in (1, 2, 3):
        table = SimulatedTable(folder, number, random.Random(number))
        with table.journal:
            table.time_ms, taken = NOON_MS, 0
            table.open()
            while table.engine.table.round <= SAMPLE_ROUNDS:
                table.time_ms, taken = table.time_ms + 3000, taken + 1
                table.step()
            steps.append(taken / SAMPLE_ROUNDS)
            for _ in range(8):
                table.step()
            samples.append((table.id, journal_of(table), table.engine.state()))
    return samples, statistics.harmonic_mean(steps)


def live_pace(folder, count, seconds, steps_a_round):
    rng = random.Random(0)
    with running_pit(folder) as (pit, access, path), chromium() as browser, ExitStack() as stack:
        with room_for_journals(count):
            tables = [SimulatedTable(folder, number, rng) for number in range(1, count + 1)]
        for table in tables:
            stack.enter_context(table.journal)
            table.open()
            for _ in range(rng.randrange(20, 80)):  # so that the floor's rounds do not all end together
                table.step()
        floor = SimulatedFloor(tables, access)
        stack.enter_context(floor.playing(60 / steps_a_round, rng))
        wait_for(lambda: pit.total("croupier_table_online") == count, "every table", 120)
        screen = stack.enter_context(Screen(browser, f"{pit.url}/pit", LARGE, record=False))
        screen.sign_in("bench", "any")
        wait_for(lambda: screen(".tile").count() == count, "every tile")
        screen.page.evaluate(NOTE_HOLDS)
        began_ms, began_cpu_s, memory = time.time() * 1000, pit.cpu_s(), []
        for table in tables:
            table.mistakes, table.patience = 0.05, 1
        for _ in range(10):
            screen.page.wait_for_timeout(seconds * 100)
            memory.append(pit.memory_mib())
        ended_ms, cpu_s = time.time() * 1000, pit.cpu_s() - began_cpu_s
        for table in tables:
            table.step = lambda: None
        screen.page.wait_for_timeout(1500)
        comes_true(lambda: archived(path) == sum(table.journal.last_seq for table in tables), 60)
        painted = screen.page.evaluate("holds")
        with reading(path) as db:
            kept = {table.id: list(lookup.bodies(db, lookup.journals(db, table.id))) for table in tables}
        journals = {table.id: journal_of(table) for table in tables}
    every = [json.loads(body) for bodies in journals.values() for body in bodies]
    timed = [event for event in every if began_ms <= epoch_ms(event["time"]) <= ended_ms]
    took_s, unequal = (ended_ms - began_ms) / 1000, sum(kept[table] != journals[table] for table in journals)
    rounds = sum(event["type"] == "round_settled" for event in timed)
    print(f"{count} tables for {took_s:.0f} s: {60 * rounds / took_s / count:.2f} rounds a minute each, ", end="")
    print(f"{len(timed) / took_s:.0f} events a second; the pit used {cpu_s / took_s:.0%} of a core")
    print(
        f"  archived {sum(map(len, kept.values()))} of {len(every)} events; {unequal} tables differ from their journal"
    )
    report_alarms([event for event in timed if event["type"] == "alarm_raised"], painted)
    print(f"  the pit's memory at each tenth of the run, MiB: {' '.join(f'{each:.1f}' for each in memory)}")
    print("  (it may rise until SQLite's page cache, of 8 MiB, is full)")
    return len(every), unequal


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


def copies(samples, count):
    """A floor made of the samples under other names, its tables taking turns: (table, event, state)."""
    for seq in range(1, min(len(events) for _, events, _ in samples) + 1):
        for number in range(count):
            (name, events, state), table = samples[number % len(samples)], f"copy-{number}"
            state = re.sub(r'"seq":\d+', f'"seq":{seq}', state.replace(name, table, 1), count=1)
            yield table, events[seq - 1].replace(name, table, 1), state


def highest_rate(folder, samples, count):
    """These copies answer no `resend`, so a rate is held only if no event is dropped on the way."""
    held, sent, messages = None, 0, copies(samples, count)
    with running_pit(folder) as (pit, access, path), ExitStack() as stack:
        connection = SimulatedFloor([], access).connection
        connection.start()
        stack.callback(connection.stop)
        session = wait_for(lambda: connection.session, "the broker")
        for rate in RATES:
            rung = list(itertools.islice(messages, rate * RUNG_S))
            if len(rung) < rate * RUNG_S:
                break
            began_s = time.monotonic()
            for index, (table, event, state) in enumerate(rung):
                if (early_s := began_s + index / rate - time.monotonic()) > 0.005:
                    time.sleep(early_s)
                for topic, payload in ((Topics(table).event, event), (Topics(table).state, state)):
                    wait_for(partial(session.publish, topic, payload), "room at the broker")
            offered, sent = len(rung) / (time.monotonic() - began_s), sent + len(rung)
            kept_up = comes_true(lambda sent=sent: archived(path) == sent, 1)
            print(f"  {offered:.0f} events a second, each with a state: ", end="")
            print(
                f"{'held' if kept_up else f'{sent - archived(path)} behind after a second'}, {pit.memory_mib():.0f} MiB"
            )
            held = max(held or 0, offered) if kept_up else held
            if not kept_up or offered < 0.9 * rate:
                print("  (the sender could go no faster)\n" * kept_up, end="")
                break
    print(f"Highest rate held for {RUNG_S} s: {f'{held:.0f} events a second' if held else 'none'}")


def look_ups(path, samples, count, events):
    rng, streams, last_ms = random.Random(0), {}, NOON_MS
    with Archive(path, durable=False) as archive:
        for table, body, _ in itertools.islice(copies(samples, count), events):
            event = json.loads(body)
            if table not in streams:
                streams[table] = archive.take_up(table, event["journal"], simulated=True)
            archive.keep(streams[table], event, body)
            last_ms = max(last_ms, epoch_ms(event["time"]))
        archive.commit()
    took = []
    for _ in range(300):
        table, began_s = rng.choice(list(streams)), time.perf_counter()
        with reading(path) as db:
            near = queries.rounds(db, {"table": table, "at": str(rng.randint(NOON_MS, last_ms))})
        with reading(path) as db:
            assert queries.one_round(db, {"table": table, "round": str(near["rounds"][near["found"]]["round"])})[
                "events"
            ]
        took.append(1000 * (time.perf_counter() - began_s))
    began_s, events = time.perf_counter(), archived(path)
    with reading(path) as db:
        audit.verify(db)
    print(f"Archive of {events} events, {path.stat().st_size / events:.0f} bytes each, in the page cache:")
    print(f"  a round found by table and time, and read: {spread(took)}; verify {time.perf_counter() - began_s:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=500)
    parser.add_argument("--seconds", type=int, default=100, help="at the live pace")
    options = parser.parse_args()
    if not (3 <= options.tables <= 2000 and 10 <= options.seconds <= 3600):
        parser.error("give 3 to 2000 tables, and 10 to 3600 seconds")
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory(prefix="croupier-bench-") as name:
        folder = Path(name)
        samples, steps_a_round = sample_play(folder)
        events, unequal = live_pace(folder / "live", options.tables, options.seconds, steps_a_round)
        print("Rising rates:")
        highest_rate(folder / "rising", samples, options.tables)
        base = min(max(events, 20 * options.tables), 60 * options.tables)
        for times in (1, 10):
            look_ups(folder / f"{times}.sqlite3", samples, options.tables, times * base)
    return 1 if unequal else 0


if __name__ == "__main__":
    sys.exit(main())
