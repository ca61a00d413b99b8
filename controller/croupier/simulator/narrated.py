"""`croupier run --simulate`: a simulated table that tells its rounds in the terminal."""

import random
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from croupier.config.broker import Access
from croupier.config.table import TableConfig
from croupier.messages.story import Story
from croupier.messages.topics import Topics
from croupier.mqtt.embedded import embedded_broker, free_port
from croupier.simulator.at_rig import DealerAtRig
from croupier.simulator.client import TableClient
from croupier.simulator.rig import Rig


def play_narrated(
    config: TableConfig,
    stop: threading.Event,
    say: Callable[[str], object],
    *,
    rounds: int | None,
    seed: int | None,
    pace_s: float,
    journal: Path | None,
) -> None:
    rng, port, story = random.Random(seed), free_port(config.mqtt.port), Story()
    rig = Rig(config, port, rng, journal)
    access = Access("127.0.0.1", port)

    aside: set[int] = set()

    def narrate(event: dict[str, Any]) -> None:
        if event["type"] == "round_started":
            aside.clear()
        elif event["type"] == "card_drawn" and event["to"] == "aside":
            aside.add(event["n"])
        elif event["type"] == "cards_moved":
            event = event | {"cards": [card for card in event["cards"] if card["n"] in aside]}
        dealt_unseen = event["type"] == "card_drawn" and not event["card"] and event["to"] != "burn"
        if dealt_unseen or event["type"] == "bet_keyed":
            return  # A hand is told when it is shown, and the bets when the round starts.
        try:
            for line in story.tell(event):
                say(line)
        except OSError:  # Nobody is reading any more.
            stop.set()

    say(f"SIMULATED table {config.table.id}: no real cards, chips or money. Ctrl-C stops it.")
    say(f"Its messages are under {Topics(config.table.id).event.removesuffix('event')}# at 127.0.0.1:{port}.")
    with embedded_broker(port), TableClient(access, config.table.id, "Simulated", narrate) as client, rig:
        DealerAtRig(rig, client, pace_s).play(stop, rng, rounds)
    if rig.failure:
        raise rig.failure
