"""A steady dealer plays a shoe with no slip, and then shuffles and says nothing of it."""

from collections import Counter

from tests.faults.pace import SteadyPace
from tests.faults.unwatched import FAIR, UnwatchedShift

ANSWERS = {"surplus_card": "play_on", "unexpected_card": "burn"}


def forget_new_shoe(seed):
    """Gives the counts of the fair rounds, and those of the rounds from the shuffle to the mend or the shoe's end."""
    shift, after = UnwatchedShift("blackjack", seed, SteadyPace, shuffle="cut_card"), Counter(cases=1)
    while not (shift.table and shift.house.needs_shuffle):
        shift.play_round()
    burns = shift.shuffle()
    while not (after["mended"] or shift.house.needs_shuffle):
        played, burns = shift.plan_round(burns), []
        shift.table.watch()
        for step in played.plan.steps:
            played.take(step)
            while shift.table.held:
                after.update(_answer(shift.table, played.look()))
        after.update(rounds=1, wrong=shift.table.settled != played.owed, shown="shown" in played.marks)
        shift.clear_up({"harmless"})
    return shift.counts[FAIR], after


def _answer(table, view):
    if view.hold.code == "surplus_card" and view.suggestions:
        assert not table.send("mend", "supervisor", suggestion=1)
        return ["mended", "actions"]
    if view.hold.code == "deal_doubtful":
        assert not table.send("resume")
    elif table.core.rounds.stage == "dealing" and view.hold.code == "unexpected_card":  # a hit within the guard
        assert not table.send("ruling", remedy="use_next")
    else:
        assert not table.send("ruling", remedy=ANSWERS[view.hold.code])
        return ["actions"]
    return []
