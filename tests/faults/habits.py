"""What people do at any table, and is no fault. Each changes a cloth's happenings."""

from tests.faults.cloth import ANSWER_MS, HOLE
from tests.faults.felt import Step

CHIP = 500


def have_habits(cloth):
    """One round in five has a stack straightened, and one stack in six comes at the last moment."""
    if cloth.rng.random() < 0.2:
        straighten(cloth)
    for chips in cloth.find("chips", lambda each: each.step and each.value):
        if cloth.rng.random() < 1 / 6:
            at_the_last_moment(cloth, chips)


def straighten(cloth):
    """Some or all of a live stack is off its reader for up to a second and a half."""
    bet = cloth.rng.choice(cloth.bets)
    spot, amount, first_ms = f"{bet.to}.{bet.fields['spot']}", bet.fields["amount"], cloth.deal[0].at_ms + 1000
    moved = cloth.find("chips", lambda each: each.name == spot and (each.why or each.value is None))
    if moved and first_ms < (last_ms := min(cloth.ended_ms, moved[0].at_ms - 2500)):
        hide(cloth, spot, cloth.rng.choice([CHIP, amount]), cloth.rng.randint(first_ms, last_ms), 1500)


def hide(cloth, spot, amount, at_ms, longest_ms):
    lag_ms = cloth.house.pass_ms + ANSWER_MS
    cloth.add("unread", spot, amount, at_ms=at_ms, lag_ms=lag_ms)
    cloth.add("unread", spot, -amount, at_ms=at_ms, lag_ms=lag_ms + cloth.rng.randint(500, longest_ms))


def at_the_last_moment(cloth, chips):
    """A request sees them just before their spot closes, so the reading is mostly steady only afterwards."""
    closing = _closing(cloth, chips)
    at_ms = closing.at_ms - cloth.house.pass_ms - cloth.rng.randint(1, 100)
    if at_ms <= chips.at_ms:
        return
    if chips.step.do != "bet":
        for each in cloth.happenings:
            if each.step is chips.step and each.kind in ("sensor", "chips"):
                each.at_ms = at_ms
    elif chips.value > CHIP:  # The player raises a bet that is already down.
        chips.value -= CHIP
        cloth.add("chips", chips.name, CHIP, at_ms=at_ms, step=chips.step)


def _closing(cloth, chips):
    step = chips.step
    if step.do == "bet":
        return cloth.deal[0]
    (made,) = cloth.find("step", lambda each: each.step is step)
    later = sorted((each for each in cloth.happenings if each.at_ms > made.at_ms), key=lambda each: each.at_ms)
    if step.do != "chips":
        return next(each for each in later if each.kind == "card")
    return next(each for each in later if each.kind in ("card", "key", "screen") or each.name == HOLE)


def insurance_after_the_turn(cloth):
    """It is not in play, and the dealer pushes it back. Gives False where the round has no room for it."""
    insured = {step.to for step in cloth.script.steps if step.do == "chips"}
    others = [bet for bet in cloth.bets if bet.to not in insured]
    if not (others and cloth.up == 11 and cloth.rules["hole_card"]):
        return False
    bet, at_ms = cloth.rng.choice(others), cloth.turned_ms + cloth.rng.randint(600, 1200)
    spot = f"{bet.to}.insurance"
    cloth.put(spot, bet.fields["amount"] // 2, Step("chips"), at_ms=at_ms, why="too late")
    cloth.add("sensor", spot, False, at_ms=at_ms + 2000, why="swept")
    cloth.add("chips", spot, at_ms=at_ms + 2000, why="swept")
    return True
