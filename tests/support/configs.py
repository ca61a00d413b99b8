"""Config files for tests."""

import json

from croupier.games import GAMES


def sections(game="blackjack", *, port=1883, sensors=True, readers=(), **changes):
    """A table with no guards, no burn and no hurry. Each keyword is a section's changes."""
    wiring = [f"{seat}.{spot}" for spot in GAMES[game].spec.spot for seat in range(1, 8)] + ["key.next", "key.reveal"]
    base = {
        "table": {"id": "t-1", "game": game, "currency": "CAD", "min_bet": 5, "max_bet": 500}
        | {"journal": "journal.sqlite3", "pay_seconds": 600, "deal_guard_ms": 0, "key_guard_ms": 0},
        "rules": {"burn": 0},
        "shoe": {"port": "shoe", "reread_ms": 0},
        "mqtt": {"port": port},
    }
    made = {name: base.get(name, {}) | changes.get(name, {}) for name in base | changes}
    if sensors:
        module = {"port": "bus", "baud": 115200, "debounce_ms": 0, "wiring": wiring}
        made["sensors"] = [module | (sensors if isinstance(sensors, dict) else {})]
    if readers:
        made["chips"] = {"inventory": "chips.csv"}
        made["chip_readers"] = [{"port": "antennas", "parity": "none", "wiring": list(readers)}]
    return made


def toml(config):
    def table(title, body):
        return title + "\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in body.items())

    return "\n".join(
        "\n".join(table(f"[[{name}]]", each) for each in body) if isinstance(body, list) else table(f"[{name}]", body)
        for name, body in config.items()
    )
