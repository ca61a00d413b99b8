"""The faults of a table that sees. Each changes a cloth's happenings, or gives False if it has no room there."""

from functools import partial

from tests.faults import mistakes
from tests.faults.cloth import HOLE, TURNED
from tests.faults.habits import hide

CHIPS = (100, 500, 2500)


def _sign(cloth, suffix, on):
    found = cloth.find("sensor", lambda each: each.name.endswith(suffix) and each.value == on and not each.why)
    return cloth.rng.choice(found) if found else None


def missed(suffix, cloth, on=True):
    if sign := _sign(cloth, suffix, on):
        sign.heard = False
    return bool(sign)


def missed_beside_a_reader(suffix, in_view, cloth):
    """`in_view` says whether a reader sees the chips that the sensor missed."""
    sign = _sign(cloth, suffix, True)
    if sign and bool(cloth.find("chips", lambda each: each.step is sign.step)) == in_view:
        sign.heard = False
        return True
    return False


def late(suffix, cloth, on=True):
    """By half a second to four, but not beyond that sensor's next change."""
    if sign := _sign(cloth, suffix, on):
        following = cloth.find("sensor", lambda each: each.name == sign.name and each.at_ms > sign.at_ms)
        room_ms = [each.at_ms - sign.at_ms - 1 for each in following]
        sign.lag_ms = max(sign.lag_ms, min([sign.lag_ms + cloth.rng.randint(500, 4000), *room_ms]))
    return bool(sign)


def _flick(cloth, name, at_ms, lag_ms):
    cloth.add("flicker", name, True, at_ms=at_ms, lag_ms=lag_ms)
    cloth.add("flicker", name, False, at_ms=at_ms, lag_ms=lag_ms + cloth.rng.randint(200, 800))


def twice(suffix, cloth):
    """What covered it is nudged off and put back."""
    if sign := _sign(cloth, suffix, True):
        _flick(cloth, sign.name, sign.at_ms, sign.lag_ms + cloth.rng.randint(200, 1500))
    return bool(sign)


def flicker(suffixes, cloth):
    """For 0.2 to 0.8 s, at any moment of the round, and at a seat in play."""
    owners = {str(bet.to) for bet in cloth.bets} | ({"dealer"} if cloth.rules.get("hole_card") else set())
    names = sorted(name for name in cloth.wired if name.endswith(suffixes) and name.partition(".")[0] in owners)
    if names:
        _flick(cloth, cloth.rng.choice(names), cloth.rng.randint(cloth.began_ms, cloth.ended_ms), 0)
    return bool(names)


def _read_bet(cloth):
    spots = [spot for spot in cloth.script.bets if spot in cloth.house.readers]
    return cloth.rng.choice(spots) if spots else None


def missed_tag(cloth):
    """By two passes running, so that the reading counts, at any moment from the bets to the end of paying."""
    if spot := _read_bet(cloth):
        hide(cloth, spot, cloth.rng.choice(CHIPS[:2]), cloth.rng.randint(0, cloth.now_ms), 1000)
    return bool(spot)


def _payment(cloth, outcome):
    found = cloth.find("chips", lambda each: each.why == outcome)
    return cloth.rng.choice(found) if found else None


def mispaid(sign, cloth):
    """By a chip, with something still paid."""
    payment = _payment(cloth, "win")
    chips = [chip for chip in CHIPS if payment and (sign > 0 or chip < payment.value)]
    if chips:
        payment.value += sign * cloth.rng.choice(chips)
    return bool(chips)


def loser_paid(cloth):
    if payment := _payment(cloth, "lose"):
        payment.value = -payment.value
        for each in cloth.find("sensor", lambda each: each.name == payment.name and each.why == "swept")[:-1]:
            each.heard = False
    return bool(payment)


def changed_bet(sign, cloth):
    """At any moment from the end of the deal to the dealer's last card. The dealer pays or takes what lies there."""
    spot, chip, dealt_ms = _read_bet(cloth), sign * cloth.rng.choice(CHIPS), cloth.deal[-1].at_ms
    if not spot or cloth.script.bets[spot] + chip <= 0:
        return False
    moved = cloth.find("chips", lambda each: each.name == spot and (each.why or each.value is None))[0]
    if (until_ms := min(cloth.ended_ms, moved.at_ms - 1000)) < dealt_ms:
        return False
    cloth.add("chips", spot, chip, at_ms=cloth.rng.randint(dealt_ms, until_ms))
    if moved.value is not None:
        moved.value += -chip if moved.why == "lose" else chip
    return True


def _of_a_sign(name, suffix):
    return {f"`{name}` {how}": partial(fault, suffix) for how, fault in (("late", late), ("twice", twice))} | {
        f"`{name}` flickers": partial(flicker, suffix)
    }


def _of_chips(name):
    return {
        f"`{name}` missed, and a reader sees the chips": partial(missed_beside_a_reader, f".{name}", True),
        f"`{name}` missed, and no reader does": partial(missed_beside_a_reader, f".{name}", False),
    } | _of_a_sign(name, f".{name}")


_BETS = (".main", ".ante", ".player", ".banker")
_OF_ANY_GAME = {
    "Bet's sensor missed": partial(missed, _BETS),
    "Bet's sensor flickers": partial(flicker, _BETS),
    "Tag missed": missed_tag,
    "Missed bet": mistakes.missed_bet,
    "Phantom bet": mistakes.phantom_bet,
}
MONEY_FAULTS = {
    "Paid short": partial(mispaid, -1),
    "Paid over": partial(mispaid, 1),
    "Loser paid": loser_paid,
    "Bet capped": partial(changed_bet, 1),
    "Bet pinched": partial(changed_bet, -1),
}
MISHAPS = {
    "blackjack": {"`hole` missed": partial(missed, HOLE)}
    | _of_a_sign("hole", HOLE)
    | {"`hole` never bare": partial(missed, HOLE, on=False), "`hole` bare late": partial(late, HOLE, on=False)}
    | {"`turned` missed": partial(missed, TURNED)}
    | _of_a_sign("turned", TURNED)
    | {"`hit` missed": partial(missed, ".hit")}
    | _of_a_sign("hit", ".hit")
    | _of_chips("double")
    | _of_chips("split")
    | {f"{do.title()} key missed": partial(mistakes.missed_key, do) for do in ("stand", "double", "split", "reveal")}
    | {name: mistake for name, mistake in mistakes.OF_THE_COUNT.items() if "read" in name}
    | {"Missed bet, and a pause": mistakes.missed_bet_and_pause}
    | _OF_ANY_GAME
    | MONEY_FAULTS,
    "stud": {"Raise's sensor missed": partial(missed, ".raise")} | _OF_ANY_GAME | MONEY_FAULTS,
    "baccarat": _OF_ANY_GAME | MONEY_FAULTS,
}
