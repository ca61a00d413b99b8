"""The single faults of a table that sees. Each changes a cloth's happenings, or gives False if it has no room there."""

from functools import partial

from tests.faults.cloth import HOLE, TURNED

CHIPS = (100, 500, 2500)


def _sign(cloth, rng, suffix, on):
    found = [
        each
        for each in cloth.happenings
        if each.kind == "sensor" and each.name.endswith(suffix) and each.value == on and not each.why
    ]
    return rng.choice(found) if found else None


def missed(suffix, cloth, rng, on=True):
    if sign := _sign(cloth, rng, suffix, on):
        cloth.happenings.remove(sign)
    return bool(sign)


def late(suffix, cloth, rng, on=True):
    """By half a second to four, but not beyond that sensor's next change."""
    if sign := _sign(cloth, rng, suffix, on):
        following = [each.at_ms for each in cloth.happenings if each.name == sign.name and each.at_ms > sign.at_ms]
        sign.at_ms = min([sign.at_ms + rng.randint(500, 4000), *(at_ms - 1 for at_ms in following)])
    return bool(sign)


def flicker(suffixes, cloth, rng):
    """For 0.2 to 0.8 s, at any moment of the round, and at a seat in play."""
    owners = {"dealer", *(spot[0] for spot in cloth.script.bets)} - (set() if cloth.rules["hole_card"] else {"dealer"})
    names = sorted(name for name in cloth.wired if name.endswith(suffixes) and name.partition(".")[0] in owners)
    if names:
        name, at_ms = rng.choice(names), rng.randint(cloth.began_ms, cloth.ended_ms)
        cloth.add("flicker", name, True, at_ms=at_ms)
        cloth.add("flicker", name, False, at_ms=at_ms + rng.randint(200, 800))
    return bool(names)


def missed_tag(cloth, rng):
    """By two passes running, so that the reading counts, at any moment from the bets to the end of paying."""
    seat, at_ms = int(rng.choice(list(cloth.script.bets))[0]), rng.randint(0, cloth.now_ms)
    cloth.add("tag", seat, rng.choice(CHIPS[:2]), at_ms=at_ms)
    cloth.add("tag", seat, 0, at_ms=at_ms + rng.randint(500, 1000))
    return True


def _payment(cloth, rng, outcome):
    found = [each for each in cloth.happenings if each.kind == "chips" and each.why == outcome]
    return rng.choice(found) if found else None


def mispaid(sign, cloth, rng):
    """By a chip, with something still paid."""
    payment = _payment(cloth, rng, "win")
    chips = [chip for chip in CHIPS if payment and (sign > 0 or chip < payment.value)]
    if chips:
        payment.value += sign * rng.choice(chips)
    return bool(chips)


def loser_paid(cloth, rng):
    if payment := _payment(cloth, rng, "lose"):
        payment.value = -payment.value
        swept = [each for each in cloth.happenings if each.name == f"{payment.name}.main" and each.why == "swept"]
        cloth.happenings = [each for each in cloth.happenings if each not in swept[:-1]]
    return bool(payment)


def changed_bet(sign, cloth, rng):
    """At any moment from the end of the deal to the dealer's last card. The dealer pays or takes what lies there."""
    seat, chip = int(rng.choice(list(cloth.script.bets))[0]), sign * rng.choice(CHIPS)
    moved = next((each for each in cloth.happenings if each.name == seat and each.kind == "chips" and each.why), None)
    if cloth.script.bets[f"{seat}.main"] + chip <= 0:
        return False
    until_ms = min(cloth.ended_ms, moved.at_ms - 1000) if moved else cloth.ended_ms
    cloth.add("chips", seat, chip, at_ms=rng.randint(min(cloth.dealt_ms, until_ms), until_ms))
    if moved:
        moved.value += -chip if moved.why == "lose" else chip
    return True


SIGN_FAULTS = {
    "`hole` missed": partial(missed, HOLE),
    "`hole` late": partial(late, HOLE),
    "`hole` never bare": partial(missed, HOLE, on=False),
    "`hole` bare late": partial(late, HOLE, on=False),
    "`hole` flickers": partial(flicker, HOLE),
    "`turned` missed": partial(missed, TURNED),
    "`turned` late": partial(late, TURNED),
    "`turned` flickers": partial(flicker, TURNED),
    "`hit` missed": partial(missed, ".hit"),
    "`hit` late": partial(late, ".hit"),
    "`hit` flickers": partial(flicker, ".hit"),
    "`double` missed": partial(missed, ".double"),
    "`double` late": partial(late, ".double"),
    "`split` missed": partial(missed, ".split"),
    "`split` late": partial(late, ".split"),
    "`double` or `split` flickers": partial(flicker, (".double", ".split")),
    "Tag missed": missed_tag,
}
MONEY_FAULTS = {
    "Paid short": partial(mispaid, -1),
    "Paid over": partial(mispaid, 1),
    "Loser paid": loser_paid,
    "Bet capped": partial(changed_bet, 1),
    "Bet pinched": partial(changed_bet, -1),
}
