"""Inputs at random, sensible or not, weighted so that rounds still get somewhere."""

from dataclasses import replace

from croupier.cards import DECK
from croupier.games import GAMES
from croupier.messages.commands import vocabulary
from croupier.table import inputs
from tests.faults.cloth import HOLE, SIGNS, SPOTS, TURNED
from tests.faults.house import House
from tests.support.virtual import SUPERVISORS

OF_THE_DAY = ("close_table", "fill", "credit", "buy_in", "amend_entry", "set_limits", "seat_player", "unseat_player")
GAME_COMMANDS = (
    *("bet", "clear_bet", "next", "stand", "double", "split", "fold", "buy", "discard", "reveal"),
    *("cut_card", "new_shoe", "back", "move_card", "resume", "key_card", "press", "suggest", "mend", "buy_in"),
    *SUPERVISORS,
)


def random_table(make_table, game, rng, *, sees):
    """One that sees has most of the card sensors, and readers at its first seats."""
    config = House(game, rng).config
    if sees and game == "blackjack":
        config["sensors"] = {"wiring": SPOTS * config["sensors"] + [sign for sign in SIGNS if rng.random() < 0.85]}
    table = make_table(game, **config)
    if sees:
        spots = [f"{seat}.{spot}" for seat in (1, 2) for spot in GAMES[game].spec.spot]
        table.setup = replace(table.setup, readers={"readers-1": spots})
        table.restart()
    return table


def forms(table, view, do):
    """Enough forms of a command that one succeeds if any can."""
    seats = range(1, 8)
    spots = [{"seat": seat, "spot": spot} for seat in seats for spot in GAMES[table.game].spec.spot]
    held = {seat.seat: [c.card for hand in seat.hands for c in hand.cards if c.card] for seat in view.seats}
    slip = {"amount": 100, "slip": str(len(table.events))}
    entries = [entry.entry for entry in view.ledger.entries] if view.ledger else []
    return {
        "bet": [spot | {"amount": amount} for spot in spots for amount in (None, 0.01, 5, 10, 20, 500)],
        "clear_bet": spots,
        "fold": [{"seat": seat} for seat in seats],
        "buy": [{"seat": seat} for seat in seats],
        "discard": [{"seat": seat, "card": card} for seat in seats for card in held[seat] or ["AS"]],
        "key_card": [{"card": "7D"}, {}, *({"card": "7D", "n": n} for n in range(1, 60))],
        "ruling": [{"remedy": remedy} for remedy in ("burn", "use_next", "play_on", "next_round", "reshuffled")]
        + [{"remedy": "dead_hand", "seat": seat.seat} for seat in view.seats if seat.hands or seat.stacks],
        "press": [{"key": key} for key in vocabulary().wired_keys],
        "mend": [{"suggestion": number} for number in range(1, 2 + len(view.suggestions))],
        "revise": [{"change": "insert", "card": "7D"}],
        "correct": [{"change": "insert", "card": "7D"}, *({"change": "insert"} | spot for spot in spots)],
        "adjust": [{"round": 1, "seat": 1, "amount": 1}],
        "acknowledge": [{"alarm": alarm.alarm} for alarm in view.alarms] or [{"alarm": 1}],
        **{do: [{"amount": 1000}, {"amount": 990}] for do in ("open_table", "count_table", "close_table", "buy_in")},
        **{do: [slip, slip | {"late": True}] for do in ("fill", "credit")},
        "amend_entry": [{"entry": n, "amount": 1 + len(table.events)} for n in entries or [1]],
        "set_limits": [{"min_bet": least, "max_bet": 500, "keep_seats": [1]} for least in (5, 5, 10)],
        "seat_player": [{"seat": seat, "player": f"P{len(table.events)}"} for seat in seats],
        "unseat_player": [{"seat": seat} for seat in seats],
    }.get(do, [{}])


def random_correction(table, rng):
    game, n, seat = GAMES[table.game], rng.randint(1, 12), rng.randint(1, 3)
    if rng.random() < 0.2:
        return {"change": "move", "n": n, "before": rng.choice([None, rng.randint(1, 12)])}
    what = rng.choice(
        [
            {"n": n, "card": rng.choice([*DECK, None, None]), "seat": rng.choice([None, seat])},
            {"seat": seat, "spot": rng.choice(list(game.spec.spot)), "amount": rng.choice([None, 5, 10])},
            {"seat": seat, "spot": rng.choice(list(game.spec.spot)), "amount": rng.choice([1, 900])}
            | {"outside_limits": True},
            {"decision": rng.choice(list(game.spec.decision)), "n": rng.choice([None, n])}
            | {"seat": rng.choice([None, seat])},
        ]
    )
    return {"change": rng.choice(["replace", "insert", "strike"])} | what


def way_on(view, rng):
    """A command that brings the round nearer its end, where a walk would otherwise stay long."""
    if "resume" in view.actions:
        return "resume", {}
    if remedies := [each for each in view.rulings if each in ("burn", "play_on")]:
        return "ruling", {"remedy": remedies[0]}
    if view.phase == "betting" and not any(seat.stacks for seat in view.seats):
        return "bet", {"seat": rng.randint(1, 3), "spot": view.spec.spots[0].name, "amount": 10}
    return ("next", {}) if view.prompt.code == "dealt" else None


def random_command(table, view, rng):
    if rng.random() < 0.4 and (sensible := way_on(view, rng)):
        return sensible
    offered = [do for do in view.actions + view.supervisor_actions if do in GAME_COMMANDS]
    offered += ["press"] * 2 + ["mend"] * 2 * bool(view.suggestions)
    rare = ("void", "check_deck", "cut_card", "new_shoe", "adjust", "clear_bet", *OF_THE_DAY)
    do = (
        rng.choices(offered, [0.05 if do in rare else 1 for do in offered])[0]
        if rng.random() < 0.9
        else rng.choice(GAME_COMMANDS)
    )
    if do in ("correct", "revise"):
        return do, random_correction(table, rng)
    if do == "key_card" and view.hold and view.hold.code == "card_asked":
        return do, {"n": view.hold.n, "card": rng.choice(DECK)}
    choices = forms(table, view, do)
    return do, rng.choice(choices[:2] if do == "key_card" else [form for form in choices if form.get("seat", 1) <= 3])


def random_happening(table, view, rng):
    """Anything but a command."""
    roll = rng.random()
    due = view.prompt.code in ("deal", "draw", "dealer_draws", "burn")
    spots = [spot for spot in table.setup.modules.get("sensors-1", []) if spot[0] in "123"]
    if table.setup.readers and rng.random() < (0.1 if table.phase == "dealing" and due else 0.5):
        random_sight(table, rng)
    elif roll < 0.02:
        table.restart()
    elif roll < 0.04:
        table.feed(inputs.LinkDown(rng.choice(["shoe", *table.setup.modules, *table.setup.readers])))
    elif roll < 0.08:
        table.feed(inputs.LinkUp("shoe", {}))
        table.sensors_up()
    elif roll < 0.11:
        table.deal("?")
    elif roll < 0.12:
        table.feed(inputs.Stalled())
    elif roll < 0.13 and spots:
        table.feed(inputs.Chattering(rng.choice(spots)))
    elif roll < 0.17:
        table.wait(rng.choice([300, 1500]))
    elif roll < 0.22:
        table.press(rng.choice(["next", "reveal", "double", "split", "back"]))
    elif due or ((roll < 0.45 or not spots) and (not view.hold or rng.random() < 0.3)):
        table.deal(random_card(view, rng))
    elif roll < 0.7 or not spots:
        table.wait(700)
    else:
        table.chips(rng.choice(spots), on=rng.random() < 0.7)


def random_card(view, rng):
    """From one deck, cards at random would soon be surplus, so most come in an order that repeats none."""
    if view.shoe.size > len(DECK) or rng.random() < 0.03:
        return rng.choice(DECK)
    return DECK[(7 * view.shoe.drawn + 11 * view.round) % len(DECK)]


def random_sight(table, rng):
    """A sign or a stack, and often the one that the round is waiting for."""
    wired, roll = [name for name in table.setup.modules.get("sensors-1", []) if name in SIGNS], rng.random()
    if roll < 0.3 or not wired:
        spot, amount = (
            rng.choice(table.setup.readers["readers-1"]),
            rng.choice([None, 0, 100, 500, 1000, 1000, 2000, 99_000]),
        )
        if amount is not None and rng.random() < 0.2:
            table.send("stack", "platform", seat=rng.randint(1, 3), spot=spot[2:], amount=amount / 100)
        else:
            table.feed(inputs.StackRead(spot, amount, unknown_chip=amount is None and rng.random() < 0.5))
        return
    likely = {
        "dealing": {HOLE: True},
        "playing": rng.choice([{HOLE: False, TURNED: True}, {f"{rng.randint(1, 3)}.hit": True}]),
    }
    changes = likely.get(table.phase, dict.fromkeys(wired, False))
    if roll < 0.6:
        changes = {rng.choice([name for name in wired if name[0] in "123d"] or wired): rng.random() < 0.6}
    if roll > 0.97:
        table.feed(inputs.Chattering(rng.choice(wired)))
    for name, on in changes.items():
        if name in wired:
            table.chips(name, on=on)
