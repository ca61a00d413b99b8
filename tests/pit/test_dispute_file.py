"""A round's file: what it shows, what it must not hold, and what `verify` makes of a changed one."""

import html
import random
import re
import shutil
from pathlib import Path
from typing import get_args

import pytest

from croupier.demo.simulated_table import SimulatedTable
from croupier.journal import reader
from croupier.journal.chain import Chain
from croupier.messages import day_events, events
from croupier.pit.dispute import checking, from_journal, page
from croupier.pit.dispute.evidence import events_in
from croupier.pit.dispute.notes import MAX_NOTES, DisputeNote
from croupier.pit.dispute.scope import is_of_play
from tests.pit.floors import deal, play, win
from tests.support.forging import edit
from tests.support.sealed import seal

HOSTILE = '</script><img src=x onerror="alert(1)"> {by} & \u202e\x00'

one_engine = pytest.mark.parametrize("place", ["sqlite"], indirect=True)


@pytest.fixture
def exported(journal, tmp_path):
    def export(source, number=1, *options):
        result = journal("export", source, "--round", number, *options)
        assert result.exit_code == 0, result.output
        (file := tmp_path / "round.html").write_bytes(result.stdout_bytes)
        return file

    return export


@pytest.fixture
def verified(journal):
    def verify(file, *options, status=0):
        result = journal("verify", file, *options)
        assert (result.exit_code, type(result.exception)) == (status, SystemExit if status else type(None))
        return result.output

    return verify


def shown(file):
    body = file.read_text().partition("</head>")[2].partition(page.RECORDS)[0]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).replace("\ufe0e", "").split())


def cards_in(file):
    carried = "".join(f'{each.body}"{getattr(each, "secret", "")}"' for each in checking.read(file).records)
    return set(re.findall('"([2-9TJQKA][SHDC])"', carried))


def forge(file, change, *, rehash=False):
    """As one who has this program, and so draws a page that fits the changed records."""
    evidence = checking.read(file)
    records = list(filter(None, map(change, evidence.records)))
    for at, each in enumerate(records if rehash else []):
        previous = records[at - 1].hash if at and records[at - 1].id == each.id - 1 else each.previous
        linked = each.model_copy(update={"previous": previous})
        records[at] = linked.model_copy(update={"hash": linked.digest()})
    file.write_bytes(page.draw(type(evidence)(**evidence.model_dump(exclude={"records"}), records=records)))


def richer(record):
    return record.model_copy(update={"body": record.body.replace('"net":1000', '"net":9000')})


def note(floor, table, number=1, by="supervisor/Ana", **said):
    given = DisputeNote(table=table.id, journal=table.journal.header.journal, round=number, **said)
    done = floor.recorder.perform(table.id, lambda archive: given.add_to(archive, by))
    floor.recorder.step(0)
    return done.result(0)


@pytest.fixture
def disputed(floor):
    """Round 1 is won, adjusted and noted, beside other rounds and another table."""
    table, other = floor.table(), floor.table(2)
    assert table.send("open_table", "supervisor", amount=77_777_00).ok
    win(table)
    win(other, 4321)
    win(table, 8765)
    for number, reason in ((1, HOSTILE), (2, "Of another round")):
        assert table.send("adjust", "supervisor", round=number, seat=1, amount=-250, reason=reason).ok
    floor.deliver(other)
    floor.deliver(table)
    assert note(floor, table, dispute=HOSTILE, outcome="The result stands")
    assert note(floor, table, 2, dispute="Of another round")
    return table


@pytest.mark.parametrize("source", ["archive", "journal"])
def test_a_file_tells_its_round_and_no_other(floor, disputed, source, exported, verified):
    paths = {"archive": floor.place, "journal": disputed.journal.path}
    file = exported(paths[source], 1, *(["--table", disputed.id] if source == "archive" else []))
    text, whole = shown(file), file.read_text()
    for fact in (
        "table bj-01, round 1",
        "First card 2027-01-15 12:00:00 UTC",
        "Dealer Dealer 1",
        "This table is simulated",
        "Bets from 5.00 to 500.00 CAD",
        "Dealer · 19 9♥ 2 10♣ 4",
        "Seat 1 · 20 10♠ 1 10♦ 3",
        "dealer/Dealer 1 wins (1:1) 10.00 +10.00",
        "1 +10.00 -2.50 +7.50",
        'onerror="alert(1)"> {by} & \\u202e\\x00',
    ):
        assert fact in text
    assert ("supervisor/Ana Dispute" in text and "Outcome The result stands" in text) == (source == "archive")
    assert not re.search("<img|\u202e|\x00|Of another round|bj-02|:(4321|8765|7777700)[,}]", whole)
    assert whole.count("<script") == whole.count("</script") == 1
    assert checking.read(file).fingerprint in verified(file)
    for other in paths:
        assert ("Nothing else could be compared" in verified(file, "--against", paths[other])) == (other != source)
    french = shown(exported(file, 1, "--language", "fr", "--timezone", "America/Toronto"))
    assert re.search("coup 1.*07:00:00 EST.*Croupier Dealer 1.*1 \\+10,00 -2,50 \\+7,50", french)
    verified(file)


@one_engine
def test_any_change_to_the_page_is_noticed(floor, disputed, exported, verified):
    file = exported(floor.place, 1, "--table", disputed.id)
    sound = file.read_bytes()
    for old, new in (
        (b"<td>+7.50", b"<td>+75.0"),
        (b"</style>", b".note { display: none }</style>"),
        (b"</html>", b"</html><p>Paid in full"),
        (b'"simulated":true,"missing"', b'"simulated":false,"missing"'),
    ):
        assert old in sound
        file.write_bytes(sound.replace(old, new))
        assert "does not show what this release draws" in verified(file, status=1)
    for broken in (sound[: len(sound) // 2], sound.replace(b'"UTC"', b'"../etc"'), b"<html>[[[", sound[:-400]):
        file.write_bytes(broken)
        assert "no records that this release can read" in verified(file, status=1)
    file.write_bytes(sound.replace(b"The result stands", b"The player is paid"))
    assert "has been changed" in verified(file, status=1)


@one_engine
def test_another_releases_page_is_neither_called_changed_nor_passed(floor, disputed, exported, verified):
    file = exported(disputed.journal.path)
    older = page.draw(checking.read(file).model_copy(update={"release": "0.0.1"}))
    file.write_bytes(older)
    assert "the page and its" in verified(file)
    file.write_bytes(older.replace(b"Bets and payouts", b"Stakes and payouts"))
    said = verified(file, "--against", floor.place, status=3)
    assert all(each in said for each in ("PAGE WAS NOT CHECKED", '"0.0.1"', "are those of", "Do not rely on what"))
    assert not re.search("has been changed|the page and its|its page, its records", said)
    assert "do not lead" in verified(file, "--head", "0" * 64, status=1)
    assert "the page and its" in verified(exported(file))
    file.write_bytes(older.replace(b'net\\":1000', b'net\\":9000'))
    assert "has been changed" in verified(file, status=1)


@one_engine
def test_a_thorough_forgery_needs_the_head_or_the_source(floor, disputed, exported, verified):
    own = exported(disputed.journal.path)
    head = next(each["head"]["hash"] for each in events_in(checking.read(own)) if each.get("head"))
    assert "lead to the head that you gave" in verified(own, "--head", head.upper())
    assert "do not lead" in verified(own, "--head", "0" * 64, status=1)
    forge(own, richer, rehash=True)
    assert "No event here leads to a head" in verified(own)
    assert "do not lead" in verified(own, "--head", head, status=1)
    assert "is different there" in verified(own, "--against", floor.place, status=1)

    def archived():
        return exported(floor.place, 1, "--table", disputed.id)

    assert "do not lead" in verified(archived(), "--head", head, status=1)
    verified(floor.place, "--head", checking.read(archived()).records[-1].hash)
    forge(file := archived(), richer)
    assert "has been changed" in verified(file, status=1)
    forge(file := archived(), lambda each: "round_adjusted" not in each.body and each)
    assert "leaves out" in verified(file, "--against", floor.place, status=1)
    file = archived()
    assert note(floor, disputed, outcome="Overruled")
    assert "1 LATER records" in verified(file, "--against", floor.place)


def test_a_note_is_chained_once_and_moves_no_money(floor, disputed):
    before = floor.archived(disputed)
    assert all(note(floor, disputed, dispute="Again") for _ in range(2))
    assert not note(floor, disputed, 99, dispute="No such round")
    kept = [note(floor, disputed, dispute=f"Note {number}") for number in range(MAX_NOTES)]
    assert kept == [True] * (MAX_NOTES - 2) + [False] * 2
    assert floor.archived(disputed) == before
    assert "intact" in floor.verify()


@one_engine
def test_a_folded_hand_is_told_only_by_the_journal_and_only_afterwards(floor, exported, verified):
    table, hand = floor.table(3), {"2S", "4H", "6D", "8C", "TS"}
    assert table.send("bet", seat=1, spot="ante", amount=1000).ok
    deal(table, "2S AH 4H KH 6D QH 8C JD TS 3C")
    hidden = {each.secret for each in _records(table) if each.secret}
    assert hand <= hidden
    in_play = exported(table.journal.path)
    assert not cards_in(in_play) & hidden
    assert not [each for each in _records(table) if each.secret and each.salt.hex() in in_play.read_text()]
    assert {each.kind for each in checking.read(in_play).records} == {"event"}
    assert "No event here leads" in verified(in_play, "--against", table.journal.path)
    assert table.send("fold", seat=1).ok
    while table.engine.table.phase != "paying":
        assert table.send("next").ok or table.send("reveal").ok
    floor.deliver(table)
    assert "Seat 1 2♠ 1 4♥ 3" in shown(exported(table.journal.path))
    assert not cards_in(file := exported(floor.place)) & hand
    assert "Seat 1 ? 1 ? 3" in shown(file)
    assert table.send("revise", "supervisor", change="strike", n=10, reason="Not dealt").ok
    assert table.engine.table.phase == "held"
    assert not cards_in(exported(table.journal.path)) & hand


def _records(table):
    with reader.opened(table.journal.path) as db:
        return list(Chain(db, table.journal.path).records(""))


@pytest.mark.parametrize("end", ["settled", "voided"])
def test_a_card_that_may_open_the_next_round_is_withheld(make_table, end, exported, verified):
    table = make_table(rules={"burn": 1})
    table.deal("2C")
    table.bet(1, 10)
    table.deal("TS 9H TD KC")
    table.do("stand")
    if end == "settled":
        table.do("reveal")
    table.deal("7D")
    if end == "settled":
        table.do("ruling", remedy="next_round")
    else:
        table.do("void")
    file = exported(table.path)
    assert "2C" not in cards_in(file)  # a burn is the shoe's, which is still in play
    lies = [card["to"] for event in table.events for card in event.get("cards", [event]) if card.get("n") == 5]
    assert ("7D" in cards_in(file)) == (lies[-1] == "burn")
    verified(file)


def test_what_else_happens_in_a_round_stays_out(table, exported, verified):
    table.do("open_table", amount=5000)
    table.bet(1, 10)
    table.deal("TS 9H TD KC")
    table.do("stand", "reveal", "next")
    table.bet(1, 10)
    table.deal("TS 9H TD KC")
    table.do("adjust", round=1, seat=1, amount=5, reason="Of round one")
    table.send("buy_in", amount=3131)
    table.send("fill", amount=3131, slip="S-77")
    table.refuses("correct", change="replace", n=40, card="3H")
    table.do("stand", "reveal")
    file = exported(table.path, 2)
    assert not re.search("Of round one|:313100|S-77|3H", file.read_text())
    assert f"Events {table.of_type('action_refused')[-1]['seq']} to" in verified(file)
    ledger = [each for each in get_args(events.Event) if issubclass(each, day_events.LedgerEntry)]
    assert ledger
    assert not [each for each in ledger if is_of_play({"type": each.model_fields["type"].default})]


def test_a_revised_round_is_shown_both_ways(table, exported):
    table.bet(1, 10)
    table.deal("TS 9H TD KC")
    table.do("stand", "reveal")
    table.do("revise", change="replace", n=3, card="5D")
    told = "As it was settled.*Seat 1 · 20.*As it was revised.*Seat 1 · 15.*wins.*loses.*1 \\+10.00 -20.00 -10.00"
    assert re.search(told, shown(exported(table.path)))


@pytest.mark.parametrize("number", [1, 3])
def test_every_round_of_a_clumsy_dealer_gives_a_file_that_verifies(tmp_path, number):
    table, file = (
        SimulatedTable(tmp_path, number, random.Random(number), 0.5, sees=number == 1),
        tmp_path / "round.html",
    )
    with table.journal:
        table.open()
        play(table, 12)
    with reader.opened(table.journal.path) as db:
        for each in range(1, 13):
            file.write_bytes(page.draw(from_journal.gather(Chain(db, table.journal.path), each)))
            assert "lead unbroken" in checking.verify(file, checking.read(file)).text


def test_a_round_is_gathered_across_a_seal(table, exported, verified):
    table.bet(1, 10)
    table.deal("TS 9H TD KC")
    table.do("stand", "reveal", "next")
    seal(table)
    table.do("adjust", round=1, seat=1, amount=5)
    assert "1 +10.00 +5.00 +15.00" in shown(file := exported(table.path))
    assert "lead unbroken" in verified(file, "--against", table.path)


def test_the_released_journals_and_archives_give_files(kept, tmp_path, exported, verified):
    verified(exported(kept, 1, "--table", "bj-01"), "--against", kept)
    for game in ("blackjack", "stud"):
        copy = shutil.copy(Path(__file__).parents[1] / f"journal/formats/1-{game}.sqlite3", tmp_path)
        assert "lead unbroken" in verified(exported(copy), "--against", copy)


@one_engine
def test_bad_requests_name_their_remedy(floor, disputed, journal, exported, verified):
    own = disputed.journal.path
    for arguments, said in (
        ((floor.place, "--round", 1), "Name one, as in --table bj-01"),
        ((floor.place, "--round", 9, "--table", "bj-01"), "has no round 9"),
        ((own, "--round", 9), "Its latest is 2"),
        ((own, "--round", 1, "--format", "csv"), "always HTML"),
        ((own, "--round", 1, "--timezone", "America"), "such as America/Toronto"),
        ((exported(own), "--round", 2), "holds only round 1"),
    ):
        result = journal("export", *arguments)
        assert (result.exit_code > 0, said in result.stderr, result.stdout) == (True, True, "")
    assert "is journal" in verified(exported(own), "--against", floor.tables["bj-02"].journal.path, status=1)
    edit(floor.stop(disputed), "UPDATE records SET body = replace(body, '\"net\":1000', '\"net\":9000') WHERE id > 1")
    assert "is damaged" in journal("export", own, "--round", 1).stderr
