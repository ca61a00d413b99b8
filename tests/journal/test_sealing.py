"""A table seals its journal between rounds, and goes on in a new file."""

import json
import random
import shutil
from pathlib import Path

import pytest

from croupier.daemon.sealer import RETRY_S, Sealer
from croupier.journal import reader, restored, sealing, writer
from croupier.journal.appending import Batch
from croupier.journal.records import JournalError
from croupier.journal.writer import Journal
from croupier.messages.parsing import parse_command
from croupier.table import inputs
from tests.support import warm_start
from tests.support.forging import edit, rehash
from tests.support.live import LiveTable
from tests.support.programs import CROUPIER
from tests.support.sealed import seal, sealed_files, verify
from tests.support.virtual import VirtualTable

FORMATS = Path(__file__).parent / "formats"


def win(table):
    table.bet(1, 10)
    table.deal("TS 9H TD TC")
    table.do("stand", "reveal", "next")


def exported(*paths):
    events = []
    for path in paths:
        with reader.opened(path) as db:
            events += map(json.loads, reader.events(db, path))
    return events


def standing(table):
    return table.view.model_dump(exclude={"turn"})


def ask(table):
    table.journal.published_seq = table.journal.last_seq
    sealing.request(table.path).touch()


def try_sealing(table, sealer):
    sealer.seal_if_due(lambda: table.feed(inputs.TimePassed()))
    return len(sealed_files(table.path))


def test_the_new_file_alone_holds_all_that_the_table_needs(make_table):
    table = make_table(table={"carry_stakes": True})
    table.do("sign_on")
    win(table)
    table.bet(2, 25)
    table.sensors_down()
    table.sensors_up()
    before, said = standing(table), len(table.events)
    seal(table).unlink()
    assert (standing(table), len(table.events)) == (before, said)
    table.restart()
    assert standing(table) == before
    table.deal("TS 5H 9H TD 6H TC")
    table.do("stand", "stand", "reveal")
    assert (table.view.round, table.nets) == (2, {1: 10, 2: -25})
    assert [event["seq"] for event in table.events] == list(range(1, len(table.events) + 1))
    assert len({event["journal"] for event in table.events}) == 1


def test_the_ledger_and_the_seated_players_outlast_every_sealed_file(table):
    table.do("open_table", amount=1000)
    table.do("fill", amount=200, slip="F-1")
    table.do("seat_player", seat=1, player="P-7")
    for _ in range(2):
        win(table)
        seal(table).unlink()
    before = standing(table)
    table.restart()
    assert standing(table) == before
    table.do("close_table", amount=1180)
    assert table.of_type("table_closed")[0]["variance"] == 0


def test_each_file_verifies_with_its_link_and_their_exports_are_what_was_published(table):
    for _ in range(2):
        win(table)
        seal(table)
    win(table)
    first, second = sealed_files(table.path)
    assert exported(first, second, table.path) == table.events
    assert "is sealed" in verify(first)
    assert f"round 2, it follows {first.name}, whose end matches" in verify(second)
    assert "is sealed" not in verify(table.path)
    assert [file.stat().st_mode & 0o777 for file in (second, table.path)] == [0o600, 0o600]
    assert not list(first.parent.glob("*.sealed-*.sqlite3-*")), "a sealed file has no side files"
    head = verify(second).rpartition(" ")[2]
    second.unlink()
    assert f"not beside it. That file's head must be {head}." in verify(table.path)


def test_a_sealed_file_that_is_rewritten_breaks_the_link_and_does_not_stop_play(table, caplog):
    table.bet(1, 10)
    table.deal("TS 9H TD KC")
    table.do("void")
    sealed = seal(table)
    edit(sealed, "UPDATE records SET secret = 'AC' WHERE secret = 'KC'")
    rehash(sealed)
    with pytest.raises(JournalError, match=f"{sealed.name} is damaged: it does not end"):
        verify(table.path)
    assert table.journal.events(1, 10) == []
    assert "passed over" in caplog.text
    win(table)


def test_any_sealed_file_that_is_there_serves_its_events(table):
    ends = []
    for _ in range(4):
        win(table)
        seal(table)
        ends.append(table.journal.last_seq)
    for sealed in sealed_files(table.path)[1::2]:
        sealed.unlink()
    assert list(map(json.loads, table.journal.events(1, 1000))) == table.events[: ends[0]]
    assert list(map(json.loads, table.journal.events(ends[1] + 1, 1000))) == table.events[ends[1] : ends[2]]
    assert [table.journal.first_kept_after(end) for end in ends[1::2]] == [ends[1] + 1, ends[3] + 1]


def test_a_round_is_told_whole_across_a_seal(make_table):
    table = make_table(rules={"burn": 1})
    table.deal("2C")
    seal(table)
    win(table)
    seal(table)
    table.do("adjust", round=1, seat=1, amount=5)
    with reader.opened(table.path) as db:
        assert reader.last_round(db) == 1
        told = reader.one_round(db, table.path, 1)
    assert [each.event for each in told] == [event for event in table.events if event["round"] == 1]
    assert "2C" in [each.secret for each in told]


def test_a_round_whose_file_has_gone_names_that_file(table):
    win(table)
    (sealed := seal(table)).unlink()
    with pytest.raises(JournalError, match=f"Round 1 is in {sealed.name}"), reader.opened(table.path) as db:
        reader.one_round(db, table.path, 1)


def test_a_command_acts_once_across_seals_and_a_dealer_never_crowds_out_a_supervisor(table, monkeypatch):
    monkeypatch.setattr(writer, "CARRIED_COMMANDS", 3)
    win(table)
    table.do("adjust", id="once", round=1, seat=1, amount=5)
    for _ in range(2):
        win(table)
        assert not table.send("stand", id=f"refused-{table.view.round}").ok
        seal(table).unlink()
    table.restart()
    table.bet(1, 10)
    table.deal("TS 9H TD TC")
    assert table.send("adjust", id="once", round=1, seat=1, amount=5).ok
    assert not table.send("stand", id="refused-4").ok
    assert (len(table.of_type("round_adjusted")), table.phase) == (1, "playing")


def test_a_sealed_round_is_adjusted_in_its_own_currency(table):
    win(table)
    seal(table)
    table.restart(table={"currency": "JPY"})
    table.do("adjust", round=1, seat=1, amount=5)
    assert table.of_type("round_adjusted")[0]["currency"] == "CAD"


def test_a_power_cut_at_any_step_leaves_a_journal_that_plays_on(table, tmp_path_factory, monkeypatch):
    win(table)
    before, cuts = standing(table), []

    def cut_around(step):
        def stepped(*args, **named):
            cuts.append(shutil.copytree(table.path.parent, tmp_path_factory.mktemp("cut"), dirs_exist_ok=True))
            step(*args, **named)
            cuts.append(shutil.copytree(table.path.parent, tmp_path_factory.mktemp("cut"), dirs_exist_ok=True))

        return stepped

    with monkeypatch.context() as patched:
        for owner, step in ((Batch, "write"), (Path, "rename")):
            patched.setattr(owner, step, cut_around(getattr(owner, step)))
        seal(table)
    found = []
    for folder in cuts:
        copy = shutil.copytree(folder, folder.with_suffix(".copy")) / table.path.name
        Journal(copy, table.id, table.game, simulated=False).close()
        assert not restored.mark(copy).exists()
        again = VirtualTable(folder / table.path.name)
        again.chips("1.main")
        assert standing(again) == before
        win(again)
        again.close()
        files = [*sealed_files(again.path), again.path]
        assert all("intact" in verify(file) for file in files)
        assert exported(*files) == table.events + again.events
        assert not sealing.next_file(again.path).exists()
        found.append(len(files))
    assert found == [1] * 5 + [2] * 5


def test_a_seal_waits_for_the_round_the_broker_and_any_reader(table, caplog):
    now_s = 0.0
    sealer = Sealer(table.engine, None, lambda: now_s)
    table.bet(1, 10)
    table.deal("TS 9H TD TC")
    ask(table)
    assert not try_sealing(table, sealer)
    table.do("stand", "reveal", "next")
    assert not try_sealing(table, sealer)
    ask(table)
    with reader.opened(table.path) as db:
        db.execute("SELECT * FROM tail").fetchall()
        assert not try_sealing(table, sealer)
        win(table)
    assert "locked by another program" in caplog.text
    assert "intact" in verify(table.path)
    ask(table)
    assert not try_sealing(table, sealer)
    now_s += RETRY_S
    assert try_sealing(table, sealer) == 1
    assert try_sealing(table, sealer) == 1


def test_a_next_file_that_cannot_be_written_leaves_the_journal_in_play(table, caplog):
    sealing.next_file(table.path).mkdir()
    ask(table)
    assert not try_sealing(table, Sealer(table.engine, None))
    assert "not sealed yet" in caplog.text
    win(table)
    assert exported(table.path) == table.events


def test_a_journal_is_sealed_at_its_size(table):
    sealer, rng = Sealer(table.engine, 1), random.Random(1)
    while not try_sealing(table, sealer):
        table.feed(inputs.Noted("unknown", rng.randbytes(20_000).hex()))
        table.journal.published_seq = table.journal.last_seq
    (sealed,) = sealed_files(table.path)
    assert 1 <= sealed.stat().st_size / 2**20 < 1.25


def test_an_idle_table_does_not_seal_again_the_commands_that_it_carried_over(table):
    sealer, rng = Sealer(table.engine, 1), random.Random(1)
    for role in ("dealer", "platform", "supervisor"):
        for _ in range(1000):
            command = {
                "id": rng.randbytes(64).hex(),
                "do": "acknowledge",
                "alarm": 9,
                "reason": rng.randbytes(99).hex(),
            }
            table.feed(inputs.Commanded(role, "someone", parse_command(json.dumps(command).encode())))
    table.journal.published_seq = table.journal.last_seq
    assert try_sealing(table, sealer)
    assert table.journal.file.size > 2**20
    assert not sealer.due
    assert not Sealer(table.engine, 1).due


def test_no_table_plays_on_in_a_sealed_file(table):
    sealed = seal(table)
    before = sealed.read_bytes()
    with pytest.raises(JournalError, match="is sealed"):
        Journal(sealed, "t-1", "blackjack", simulated=False)
    assert sealed.read_bytes() == before


@pytest.fixture
def of_format_1(tmp_path):
    table = VirtualTable(Path(shutil.copy(FORMATS / "1-blackjack.sqlite3", tmp_path)))
    table.chips("1.main")
    for do in ("resume", "reveal", "next"):
        table.do(do, id=f"new-{do}")
    yield table
    table.close()


def test_a_journal_of_format_1_keeps_it_until_it_is_sealed(of_format_1):
    table = of_format_1
    assert table.journal.header.format == 1
    sealed = seal(table)
    table.deal("TS")
    assert table.journal.header.format == 2
    assert "whose end matches" in verify(table.path)
    assert list(map(json.loads, table.journal.events(1, 1000))) == exported(sealed, table.path)


def test_a_seal_of_format_1_does_not_read_the_whole_file(of_format_1):
    table = of_format_1
    table.journal.file.db.executescript(
        """WITH RECURSIVE earlier (id) AS (SELECT -1 UNION ALL SELECT id - 1 FROM earlier WHERE id > -20000)
           INSERT INTO records SELECT id, 'input', 0, NULL, NULL, '', NULL, x'', x'' FROM earlier"""
    )
    steps = []
    table.journal.file.db.set_progress_handler(lambda: steps.append(1), 1)
    seal(table)
    assert 0 < len(steps) < 20_000


def test_a_technician_seals_a_running_table_in_one_step(tmp_path, mosquitto):
    def run_seal(*options):
        return warm_start.run([CROUPIER, "journal", "seal", live.journal, *options], text=True)

    with LiveTable(tmp_path, mosquitto.port) as live:
        live.bet(1, 10)
        done = run_seal()
        assert (done.returncode, done.stdout.split()[-1]) == (0, str(sealed_files(live.journal)[0]))
        live.deal("TS 9H TD TC")
        assert "not sealed yet" in run_seal("--wait", "0").stderr
        live.do("stand")
        live.do("reveal")
        assert live.of_type("round_settled")[0]["payouts"][0]["net"] == 1000
        assert exported(*sealed_files(live.journal), live.journal) == list(live.events.values())
        live.kill()
        assert "Start the table" in run_seal().stderr
