"""Crowded moments that depend on timing or a slip, played on a virtual table. Each gives a name, table and keys."""

from tests.display.stage import play

SEATS = range(1, 8)
SMALL_HANDS = "2S 3H 2D 4C 3S 2H 3D 9C 4S 2C 5D 4H 5S 5H 3C TC"


def staked(make, game="blackjack", amount=25, **changes):
    table = make(game, **{"sensors": False} | changes)
    for seat in SEATS:
        table.bet(seat, amount)
    return table


def slips(make):
    table = staked(make)
    play(table, f"{SMALL_HANDS} 2S 3D next 4H next 2C next 3H 2D next 4D next 2H next reveal")
    yield "doubt", table, ""
    yield "pictures", table, "8"
    play(table, "KS 5C")
    yield "out-of-step", table, ""
    yield "picture-chosen", table, "2"
    yield "resuming", table, "+"

    table = staked(make)
    play(table, "TS 5H 2D 4C 3S 2H 3D 9C 9D 4H 5D 4H 5S 5H 3C TC next next next next next next next 5S")
    yield "one-picture", table, ""

    table = staked(make, table={"deal_guard_ms": 500})
    play(table, f"{' 400 '.join(SMALL_HANDS.split()[:-1])} 5000 TC")
    yield "deal-doubtful", table, ""


def revisions(make):
    table = staked(make, amount=125)
    play(table, "TS TH TD TC 9S 9H 9D TC 8S 9C KD 7H 8H KS 9S 9H" + " next" * 7 + " reveal")
    table.do("revise", change="replace", n=16, card="7D")
    yield "revised", table, ""


MOMENTS = [slips, revisions]
