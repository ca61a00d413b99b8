"""Journals that commit 5765da9 wrote, cut off in every phase and every kind of hold, open today and play on.

Each has a checkpoint with a past round, carried stakes of 10 and 20 and an open alarm, and then a part of its game's
round below. Beside it lie its config, the chips on the felt, and what that commit said when it was started again.
"""

import json
import tarfile
from functools import partial
from operator import methodcaller
from pathlib import Path

import pytest

from tests.journal.released import released_part
from tests.support.sealed import verify
from tests.support.virtual import VirtualTable, play

ARCHIVE = Path(__file__).parent / "formats/1-cut-off.tar.xz"

bet, chips, deal, do = (partial(methodcaller, name) for name in ("bet", "chips", "deal", "do"))
RESUME, BURN = do("resume"), do("ruling", remedy="burn")


def end_the_deal(table):
    """Unless a ruling has shown it."""
    table.do(*["next"] * (table.phase == "dealing"))


# Each step is named for where the table stands before it.
ROUNDS = {
    "blackjack": {
        "checking": [deal("2S 3S"), do("end_check")],
        "shuffling": [do("new_shoe")],
        "burning": [deal("2C")],
        "betting": [bet(2, 25)],
        "keyed": [deal("TS 5H AD")],
        "dealing": [deal("9S 6H 5D")],
        "guard": [end_the_deal],
        "insurance": [bet(1, 5, "insurance"), do("next")],
        "playing": [do("stand", "double")],
        "doubled": [deal("TH")],
        "awaiting_reveal": [do("reveal")],
        "dealer_drawing": [deal("2D")],
        "paying": [],
    },
    "stud": {
        "checking": [deal("2S 3S"), do("end_check")],
        "betting": [bet(2, 25)],
        "keyed": [deal("KH JH 8H")],
        "dealing": [deal("5H 2C  2S 3S 4D 8D JD  9C 9D 7S 4C 3D")],
        "guard": [end_the_deal],
        "deciding": [chips("1.raise"), do("fold", seat=2), do("buy", seat=1)],
        "buying": [deal("2H")],
        "bought": [do("reveal")],
        "discarding": [do("discard", seat=1, card="2C")],
        "paying": [],
    },
}
# Blackjack: against 18, 19 wins 10 and loses its insurance of 5, and 21 wins its doubled 25.
# Stud: a flush wins 10 on the ante and 5:1 on the raise of 20, less 10 for its card. Seat 2 folds its 25.
NETS = {"blackjack": {1: 5, 2: 50}, "stud": {1: 100, 2: -25}}

# A journal is named game-step, or game-step-mishap. These put a mishap right; the round goes on from that step.
REMEDIES = {
    "blackjack-shuffling-unexpected_card": [BURN],
    "blackjack-guard-unexpected_card": [BURN, RESUME],
    "blackjack-awaiting_reveal-unexpected_card": [BURN, RESUME],
    "blackjack-paying-unexpected_card": [BURN],
    "blackjack-dealing-unreadable_card": [do("key_card", card="AD"), RESUME],
    "blackjack-awaiting_reveal-surplus_card": [do("correct", change="replace", n=7, card="TH"), RESUME],
    "blackjack-playing-interrupted_by_restart": [RESUME],
    "blackjack-playing-interrupted_by_shoe": [RESUME],
    "blackjack-playing-interrupted_by_fault": [RESUME],
    "blackjack-awaiting_reveal-round_inconsistent": [do("correct", change="strike", decision="split"), RESUME],
    "blackjack-dealer_drawing-card_asked": [RESUME, do("key_card", n=6, card="5D")],
    "stud-guard-unexpected_card": [BURN, RESUME],
    "stud-deciding-unexpected_card": [BURN, RESUME],
    "stud-dealing-unreadable_card": [do("key_card", card="8H"), RESUME],
    "stud-dealing-surplus_card": [do("correct", change="replace", n=3, card="8H"), RESUME],
    "stud-buying-interrupted_by_restart": [RESUME],
    "stud-buying-interrupted_by_shoe": [RESUME],
    "stud-buying-interrupted_by_fault": [RESUME],
    "stud-bought-round_inconsistent": [do("correct", change="strike", seat=2, decision="buy"), RESUME],
    "stud-discarding-card_asked": [RESUME, do("key_card", n=11, card="9C")],
}
NO_CARDS_IN_PLAY = ("checking", "shuffling", "burning", "betting", "keyed", "paying")
JOURNALS = {
    f"{game}-{step}": [] if step in NO_CARDS_IN_PLAY else [RESUME] for game, steps in ROUNDS.items() for step in steps
} | REMEDIES


class Reopened(VirtualTable):
    """Its sensors come back with the chips where they lay."""

    def __init__(self, path, game, on_the_felt, config):
        self._on_the_felt = on_the_felt
        super().__init__(path, game, **config)

    def restart(self, **changes):
        self.on = set(self._on_the_felt)
        super().restart(**changes)


@pytest.fixture(scope="module")
def files():
    with tarfile.open(ARCHIVE) as archive:
        return {member.name: archive.extractfile(member).read() for member in archive}


@pytest.mark.parametrize("name", JOURNALS)
def test_a_journal_that_was_cut_off_resumes_as_released_and_pays_rightly(files, tmp_path, caplog, request, name):
    game, cut_at, *_ = name.split("-")
    path, notes = tmp_path / "journal.sqlite3", json.loads(files[f"{name}.json"])
    path.write_bytes(files[f"{name}.sqlite3"])
    assert verify(path) == notes["verified"]

    table = Reopened(path, game, notes["chips"], notes["config"])
    request.addfinalizer(table.close)
    assert not caplog.records, "the replay differed"
    today = {"events": table.events, "state": json.loads(table.engine.state())}
    assert released_part(today, notes["restarted"]) == notes["restarted"]

    steps = list(ROUNDS[game])
    for act in JOURNALS[name] + [act for step in steps[steps.index(cut_at) :] for act in ROUNDS[game][step]]:
        act(table)
    assert table.phase == "paying"
    table.events = list(map(json.loads, table.journal.events(1, 1000)))
    assert table.nets == table.paid == NETS[game]
    table.close()
    assert "intact" in verify(path)


@pytest.mark.parametrize(
    ("name", "held", "rest", "nets"),
    [
        ("keyed", True, "next reveal", {1: 0, 2: -10}),
        ("key-ended-the-guard", True, "next reveal", {1: 0, 2: -10}),
        ("one-hit-on-eleven", False, "", {1: 10}),
        ("seeing", True, "-dealer.hole reveal", {1: -10, 2: 20}),
        ("unpaid", False, "", {1: 10}),
        ("stud", True, "reveal", {1: 50}),
        ("baccarat", True, "KC 4S", {1: 10}),
    ],
)
def test_a_journal_that_commit_b4334cf_left_goes_on_with_what_it_published(
    tmp_path, caplog, request, name, held, rest, nets
):
    """That release showed a deal after a silence, and settled without asking. Neither is undone."""
    with tarfile.open(ARCHIVE.with_name("2-cut-off.tar.xz")) as archive:
        (path := tmp_path / "journal.sqlite3").write_bytes(archive.extractfile(f"{name}.sqlite3").read())
        notes = json.load(archive.extractfile(f"{name}.json"))
    table = Reopened(path, notes["game"], notes["chips"], notes["config"])
    request.addfinalizer(table.close)
    assert (table.alarms, caplog.records) == (["interrupted"] * held, [])
    for _ in range(held):
        table.do("resume", id="after-the-upgrade")
    play(table, rest).restart()
    assert not caplog.records, "the replay differed"
    table.events = list(map(json.loads, table.journal.events(1, 1000)))
    assert table.nets == table.paid == nets
