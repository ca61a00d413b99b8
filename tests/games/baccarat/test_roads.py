"""The five roads, on shoes small enough to work out by hand."""

import pytest

from croupier.games.baccarat.roads import scoreboard


def cells(winners, name):
    scores = [f"{winner}7" for winner in winners] if isinstance(winners, str) else winners
    return next(board.cells for board in scoreboard(scores).boards if board.name == name)


def picture(winners, name="big_road"):
    """Each row, with the initial of each cell's colour."""
    drawn = {(column, row): sign.colour[0] for column, row, sign in cells(winners, name)}
    rows = ("".join(drawn.get((column, row), ".") for column in range(20)).rstrip(".") for row in range(6))
    return " ".join(rows).strip()


def test_the_bead_plate_has_every_round_and_scrolls_by_columns():
    assert picture("BPTBBPP", "bead_plate") == "rb b g r r b"
    assert picture("T" * 6 + "B" * 42 + "P", "bead_plate") == "rrrrrrrb" + " rrrrrrr" * 5


@pytest.mark.parametrize(
    ("winners", "expected"),
    [
        ("", []),
        ("TT", [(None, 2)]),
        ("TTBB", [("red", 2), ("red", 0)]),
        ("TBTP", [("red", 2), ("blue", 0)]),
        ("BTTBPT", [("red", 2), ("red", 0), ("blue", 1)]),
    ],
)
def test_a_tie_marks_a_win_and_takes_no_cell(winners, expected):
    assert [(sign.colour, sign.strokes) for *_, sign in cells(winners, "big_road")] == expected


@pytest.mark.parametrize("name", ["bead_plate", "big_road"])
def test_pairs_and_naturals_are_dots(name):
    assert [sign.dots for *_, sign in cells(["B9pn", "P6b", "P7"], name)] == [("blue", "gold"), ("red",), ()]


def test_a_tail_turns_at_the_floor_or_at_an_older_tail_and_never_drops():
    assert picture("B" * 8 + "P" * 8 + "BB") == "rbr rbr rb rb rbbbb rrr"


def test_a_tail_on_the_top_row_moves_the_next_streak_along():
    assert picture("B" * 12 + "P" * 9 + "B" * 7 + "P" * 5 + "B" * 3 + "PPP" + "B").split()[0] == "rbrbrbbbr"


def test_the_big_road_scrolls_and_keeps_the_newest_win_in_sight():
    assert picture("BP" * 9 + "P") == "br" * 8 + "b " + "." * 16 + "b"
    assert picture("B" * 30 + "P").split()[0] == "b"


@pytest.mark.parametrize(
    ("name", "colours"), [("big_eye_boy", "rbrbbbb"), ("small_road", "brb"), ("cockroach_road", "rr")]
)
def test_the_derived_roads(name, colours):
    assert "".join(sign.colour[0] for *_, sign in cells("TBBPPTPPBPPB", name)) == colours


def test_a_tail_does_not_change_a_streaks_length():
    assert "".join(sign.colour[0] for *_, sign in cells("B" * 7 + "P" * 9, "big_eye_boy")) == "rrrrrrbr"


def test_an_unknown_token_shows_no_roads():
    assert scoreboard(["B7", "X"]) is None
