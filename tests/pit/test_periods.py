"""Any period's report is the sum of its rounds, and of any split of it, and stays as it was when more comes."""

import csv
import io
import json
import random
from collections import Counter
from decimal import Decimal

from croupier.journal.times import epoch_ms
from croupier.pit.archive.engines import reading
from croupier.pit.archive.projections.hours import HOUR_MS
from croupier.pit.reports import queries
from croupier.pit.reports.gaps import gaps_on
from tests.pit.floors import NOON_MS, journal_of, win

SUMMED = ("rounds", "stakes", "known", "staked", "house", "adjusted")


def play_for_hours(table, rng, steps):
    for _ in range(steps):
        table.time_ms += rng.choice([0, 1, 7000, 90_000, -table.time_ms % 600_000 * (rng.random() < 0.2)])
        table.step()
        if rng.random() < 0.03:
            fields = {"round": rng.randint(1, table.engine.table.round), "seat": 1, "amount": rng.randint(-900, 900)}
            table.send("adjust", "supervisor", reason="Claim", **fields)
        elif rng.random() < 0.01:
            table.send("void", "supervisor", reason="Spilt")


def figures(report):
    """Each under a key of its own, so that reports can be added."""
    found = Counter()
    for by in ("tables", "hours"):
        found.update({(by, row.key, name): getattr(row, name) for row in report[by] for name in SUMMED})
    for row in report["dealers"]:
        found.update({("dealers", row.dealer, name): n for name, n in (row.counts | {"rounds": row.rounds}).items()})
    return found


def from_the_journals(events, start, end):
    found = Counter()
    ends = {(e["table"], e["round"]): e for e in events if e["type"] in ("round_settled", "round_voided")}
    for event in events:
        counted_at = ends[event["table"], event["round"]] if event["type"] == "round_adjusted" else event
        if not start <= epoch_ms(counted_at["time"]) < end:
            continue
        sums = {}
        if event["type"] == "round_settled":
            known = [line for line in event["payouts"] if line["stake"] is not None]
            sums = {"rounds": 1, "stakes": len(event["payouts"]), "known": len(known)}
            sums |= {"staked": sum(line["stake"] for line in known), "house": -sum(line["net"] for line in known)}
        elif event["type"] == "round_adjusted":
            sums = {"adjusted": -event["amount"]}
        found.update({("tables", event["table"], name): value for name, value in sums.items()})
        if (what := event.get("code") if event["type"] == "alarm_raised" else event["type"]) in COUNTS:
            found["dealers", event["dealer"], what] += 1
    return found


COUNTS = ("unexpected_card", "unreadable_card", "round_voided", "round_adjusted", "ruling_made")


def without_zeros(found, keep=lambda key: True):
    return {key: value for key, value in found.items() if value and keep(key)}


def sheet(floor, name, **query):
    file = io.BytesIO()
    with reading(floor.place) as db:
        query = {key.rstrip("_"): str(value) for key, value in query.items()}
        queries.write_sheet(db, name, query, file, gaps_on(floor.recorder.board))
    return file.getvalue().decode("utf-8-sig")


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_period_is_the_sum_of_its_rounds_and_of_any_split_and_is_the_same_later(floor):
    rng, tables = random.Random(0), [floor.table(number, mistakes=0.3) for number in (1, 3)]
    for table in tables:
        play_for_hours(table, rng, 350)
        rng.shuffle(table.unsent)
        floor.deliver(table)
    events = [json.loads(body) for table in tables for body in journal_of(table)]
    instants = sorted({epoch_ms(event["time"]) + off for event in events for off in (0, 1)})
    hours = range(NOON_MS, instants[-1] + 4 * HOUR_MS, HOUR_MS)
    assert instants[-1] > NOON_MS + 2 * HOUR_MS
    earlier = []
    for _ in range(40):
        start, *cuts, end = sorted({*rng.sample(instants, rng.randint(2, 4)), *rng.sample(hours, rng.randint(0, 2))})
        report = floor.read(queries.report, from_=start, to=end)
        whole, parts = figures(report), Counter()
        for each, after in zip([start, *cuts], [*cuts, end], strict=True):
            parts.update(figures(floor.read(queries.report, from_=each, to=after)))
        assert without_zeros(whole) == without_zeros(parts)
        plain = without_zeros(whole, lambda key: key[0] == "tables" or key[2] in COUNTS)
        assert plain == without_zeros(from_the_journals(events, start, end))
        listed = rows(sheet(floor, "rounds", from_=start, to=end))
        assert sum(row["result"] == "settled" for row in listed) == sum(row.rounds for row in report["tables"])
        for name in ("house", "adjusted"):
            assert 100 * sum(Decimal(row[name] or 0) for row in listed) == sum(
                getattr(row, name) for row in report["hours"]
            )
        then = {"from_": start, "to": end, "record": report["record"], "as_of": report["as_of_ms"]}
        earlier.append((then, whole, [row["adjusted"] for row in listed]))
    for table in tables:
        play_for_hours(table, rng, 150)
        floor.deliver(table)
    assert any(figures(floor.read(queries.report, from_=q["from_"], to=q["to"])) != whole for q, whole, _ in earlier)
    for then, whole, adjusted in earlier:
        assert figures(floor.read(queries.report, **then)) == whole
        assert [row["adjusted"] for row in rows(sheet(floor, "rounds", **then))] == adjusted
    assert "intact" in floor.verify()


def test_a_sheet_names_a_table_that_was_out_of_touch_even_once_it_has_caught_up(floor):
    table, period = floor.table(), {"from_": NOON_MS, "to": NOON_MS + HOUR_MS}
    win(table)
    floor.deliver(table)
    assert rows(sheet(floor, "tables", **period))[0]["incomplete_tables"] == ""
    floor.answer = lambda reply: None
    floor.hear(table, "link", b"0")
    win(table)
    floor.run(1)
    then = {"record": floor.read(queries.report, **period)["record"], "as_of": NOON_MS + 60_000}
    before = sheet(floor, "tables", **period, **then)
    assert [(row["rounds"], row["incomplete_tables"]) for row in rows(before)] == [("1", table.id)]
    floor.answer = lambda reply: reply
    floor.deliver(table)
    assert sheet(floor, "tables", **period, **then) == before


def test_a_french_sheet_has_semicolons_and_decimal_commas(floor):
    table = floor.table()
    win(table, 1250)
    floor.deliver(table)
    text = sheet(floor, "tables", from_=NOON_MS, to=NOON_MS + 1, lang="fr")
    assert text.splitlines()[1].startswith(
        '"bj-01";"yes";"CAD";1;1;1;12,50;-12,50;0,00;-12,50;"2027-01-15T12:00:00.000Z"'
    )
