"""Inputs at random, sensible or not, weighted so that rounds still get somewhere."""

from croupier.cards import DECK
from croupier.games import GAMES
from croupier.messages.commands import vocabulary
from croupier.table import inputs
from tests.support.virtual import SUPERVISORS

GAME_COMMANDS = (
    *("bet", "clear_bet", "next", "stand", "double", "split", "fold", "buy", "discard", "reveal"),
    *("cut_card", "new_shoe", "back", "move_card", "resume", "key_card", "press", "suggest", "mend"),
    *SUPERVISORS,
)


def forms(table, do):
    """Enough forms of a command that one succeeds if any can."""
    view, seats = table.view, range(1, 8)
    spots = [{"seat": seat, "spot": spot} for seat in seats for spot in GAMES[table.game].spec.spot]
    held = {seat.seat: [c.card for hand in seat.hands for c in hand.cards if c.card] for seat in view.seats}
    return {
        "bet": [spot | {"amount": amount} for spot in spots for amount in (None, 0.01, 5, 10, 20, 500)],
        "clear_bet": spots,
        "fold": [{"seat": seat} for seat in seats],
        "buy": [{"seat": seat} for seat in seats],
        "discard": [{"seat": seat, "card": card} for seat in seats for card in held[seat] or ["AS"]],
        "key_card": [{"card": "7D"}, {}, *({"card": "7D", "n": n} for n in range(1, 60))],
        "ruling": [{"remedy": remedy} for remedy in ("burn", "use_next", "play_on", "next_round")],
        "press": [{"key": key} for key in vocabulary().wired_keys],
        "mend": [{"suggestion": number} for number in range(1, 2 + len(view.suggestions))],
        "revise": [{"change": "insert", "card": "7D"}],
        "correct": [{"change": "insert", "card": "7D"}, *({"change": "insert"} | spot for spot in spots)],
        "adjust": [{"round": 1, "seat": 1, "amount": 1}],
        "acknowledge": [{"alarm": alarm.alarm} for alarm in view.alarms] or [{"alarm": 1}],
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


def random_command(table, rng):
    view = table.view
    offered = [do for do in view.actions + view.supervisor_actions if do in GAME_COMMANDS]
    offered += ["press"] * 2 + ["mend"] * 2 * bool(view.suggestions)
    rare = ("void", "check_deck", "cut_card", "new_shoe", "adjust", "clear_bet")
    do = (
        rng.choices(offered, [0.05 if do in rare else 1 for do in offered])[0]
        if rng.random() < 0.9
        else rng.choice(GAME_COMMANDS)
    )
    if do in ("correct", "revise"):
        return do, random_correction(table, rng)
    if do == "key_card" and view.hold and view.hold.code == "card_asked":
        return do, {"n": view.hold.n, "card": rng.choice(DECK)}
    choices = forms(table, do)
    return do, rng.choice(choices[:2] if do == "key_card" else [form for form in choices if form.get("seat", 1) <= 3])


def random_happening(table, rng):
    """Anything but a command."""
    roll, due = rng.random(), table.view.prompt.code in ("deal", "draw", "dealer_draws", "burn")
    spots = [spot for spot in table.setup.modules.get("sensors-1", []) if spot[0] in "123"]
    if roll < 0.02:
        table.restart()
    elif roll < 0.04:
        table.feed(inputs.LinkDown(rng.choice(["shoe", *table.setup.modules])))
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
    elif due or roll < 0.45 or not spots:
        table.deal(rng.choice(DECK))
    elif roll < 0.7:
        table.wait(700)
    else:
        table.chips(rng.choice(spots), on=rng.random() < 0.7)
