"""Start-up, lost and regained links, and the interruptions that they cause."""

from typing import Any

from croupier.cards import Card
from croupier.games.spec import BETTING
from croupier.games.terms import Spot, Stake
from croupier.messages import events
from croupier.table.inputs import Published, Started
from croupier.table.parts import Parts
from croupier.table.round.record import LoggedCard
from croupier.table.setup import SHOE


class Devices:
    def __init__(self, parts: Parts) -> None:
        self._rounds, self._aside, self._drawing, self._bets = parts.rounds, parts.aside, parts.drawing, parts.bets
        self._sensors, self._signs, self._readers = parts.sensors, parts.signs, parts.readers
        self._ledger, self._alarms, self._out = parts.ledger, parts.alarms, parts.out
        self.modules: dict[str, list[str]] = {}
        self.readers: dict[str, list[str]] = {}
        self.links: dict[str, bool | None] = {}
        self.pressed_ms: dict[str, int] = {}
        self.settings: dict[str, Any] | None = None  # The settings as they were at the last start.

    def start(self, started: Started) -> None:
        setup, published, rounds = started.setup, started.published, self._rounds
        if published:
            self._follow(published)
        self._announce(started)
        if started.restored:
            self._ledger.note_a_restore()
        opens_a_round = bool(self._drawing.waiting) and rounds.stage == BETTING
        self._drawing.take_waiting()
        for card in self._aside.cards if opens_a_round else ():
            card.fills_a_gap = True
        rounds.start_with(setup, new_journal=not self.links)
        if rounds.current and rounds.current.settled:
            rounds.current.timed_from_ms = self._out.now_ms
        for spot in list(self._bets.seen.readings):
            self._readers.lose(spot)
        self.modules, self.readers = setup.modules, setup.readers
        self.links = dict.fromkeys([SHOE, *setup.modules, *setup.readers])
        signs = rounds.game.spec.sign_names(setup.seats)
        self._sensors.rewire({name: None for names in setup.modules.values() for name in names if name in signs})
        self._bets.seen.readings = {Spot.parse(name): Stake() for names in setup.readers.values() for name in names}
        self._bets.rewire(self._wired_spots(), rounds.log)
        self.follow_the_wiring()
        self._alarms.clear(alarm for alarm in self._alarms.open if alarm.device not in (None, *self.links))
        if published and not published.ended:
            self._alarms.hold("round_inconsistent", cause="replay")
        elif published or rounds.live or opens_a_round:
            self._interrupt("replay_ended" if published else "restart")

    def _announce(self, started: Started) -> None:
        setup, installed = started.setup, started.installation
        fingerprints = {name: getattr(installed, name, None) for name in ("version", "software", "settings", "staff")}
        self._out.emit(events.TableStarted(game=setup.game, simulated=setup.simulated, **fingerprints))
        if installed is None or installed.values == self.settings:
            return
        if (old := self.settings) is not None:
            keys = sorted(key for key in old.keys() | installed.values if old.get(key) != installed.values.get(key))
            changes = [events.ChangedSetting(key=key, old=old.get(key), new=installed.values.get(key)) for key in keys]
            self._out.emit(events.SettingsChanged(changes=changes))
        self.settings = installed.values

    def follow_the_wiring(self) -> None:
        self._bets.seen.wired = set(self._wired_spots())

    def _wired_spots(self) -> list[Spot]:
        names = (name for names in self.modules.values() for name in names)
        return [Spot.parse(name) for name in names if name not in self._sensors.levels]

    def _follow(self, published: Published) -> None:
        """Where a replay differs from what was published, the latter stands, so that nothing is paid twice."""
        self._alarms.last_id = max(self._alarms.last_id, published.last_alarm)
        self._out.round = published.round
        if published.ended:
            self._alarms.holds = []
            self._aside.remove(self._aside.cards)
            self._rounds.close_unrecorded()
        elif current := self._rounds.current:
            self._rounds.unsettle(current, published.round)
            # The count jumps clear of any id that was used.
            current.payouts.restore(published.paid, current.payouts.made + 1000)
        else:
            for line in published.paid:
                self._out.emit(events.PayoutReversed(id=line.id))

    def fault(self, card: Card | None) -> None:
        self._interrupt("fault")
        self._drawing.take_waiting()
        if card:
            self._drawing.take(LoggedCard(card))

    def sense(self, name: str, on: bool | None) -> None:
        if name in self._sensors.levels:
            self._signs.sense(name, on, self._rounds.live, self._aside.cards)
            return
        spot, rounds = Spot.parse(name), self._rounds
        self._bets.forget_if_gone(spot, on, None if rounds.reopened else rounds.log)
        self._bets.sense(spot, on, rounds.live)

    def chattering(self, name: str) -> None:
        self._alarms.suspect(name)
        self.sense(name, None)

    def stalled(self) -> None:
        if self._rounds.live and not self._alarms.holding("interrupted"):
            self._interrupt("stall")

    def is_bounce(self, key: str) -> bool:
        """Whether a wired key's press follows its last too closely to count."""
        last_ms = self.pressed_ms.get(key)
        if last_ms is not None and self._out.now_ms - last_ms < self._rounds.setup.key_guard_ms:
            return True
        self.pressed_ms[key] = self._out.now_ms
        return False

    def link_up(self, device: str, spots: dict[str, bool]) -> None:
        self.links[device] = True
        self._alarms.clear(alarm for alarm in self._alarms.open if alarm.device == device)
        for name, on in spots.items():
            self.sense(name, on)

    def link_down(self, device: str) -> None:
        was_up, self.links[device] = self.links.get(device), False
        if all(alarm.device != device for alarm in self._alarms.open):
            self._alarms.raise_("device_lost", device=device)
        for name in self.modules.get(device, ()):
            self.sense(name, None)
        for name in self.readers.get(device, ()):
            self._readers.lose(Spot.parse(name))
        if device == SHOE and was_up and self._rounds.live:
            self._interrupt("shoe")

    def _interrupt(self, cause: str) -> None:
        for card in self._aside.cards:
            card.before_gap = True
        self._alarms.clear(self._alarms.holding("interrupted"))
        self._alarms.hold("interrupted", cause=cause)
