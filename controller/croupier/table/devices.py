"""Start-up, lost and regained links, and the interruptions that they cause."""

from croupier.cards import Card
from croupier.messages import events
from croupier.table import betting, dealing, paying
from croupier.table.inputs import Recorded, Started
from croupier.table.play import Drawn
from croupier.table.setup import SHOE
from croupier.table.situation import Situation


def start(s: Situation, started: Started) -> None:
    setup, memory = started.setup, s.memory
    if started.doubt:
        _follow_the_record(s, started.doubt)
    s.emit(events.TableStarted(game=setup.game, simulated=setup.simulated))
    take_waiting_cards(s)
    if s.play:
        s.next_setup = setup
        s.play.pay_until_ms = memory.now_ms + s.setup.pay_ms
        s.play.chips.lifted.clear()
    else:
        paying.adopt(s, setup)
    memory.modules = setup.modules
    memory.links = dict.fromkeys([SHOE, *setup.modules])
    s.felt.sensors = dict.fromkeys(spot for spots in setup.modules.values() for spot in spots)
    for alarm in list(memory.alarms):
        if alarm.device is not None and alarm.device not in memory.links:
            s.clear(alarm)
    if started.doubt and not started.doubt.ended:
        s.hold("round_inconsistent", cause="replay")
    elif started.doubt or s.live:
        _interrupt(s, "replay_ended" if started.doubt else "restart")


def _follow_the_record(s: Situation, record: Recorded) -> None:
    """Where a replay differs from what was published, the record stands, so that nothing is paid twice."""
    s.memory.last_alarm = max(s.memory.last_alarm, record.last_alarm)
    s.memory.round = record.round
    if record.ended:
        s.play, s.aside, s.holds = None, [], []
        paying.close_round(s)
    elif s.play:
        s.play.settled = False
        s.play.paid = {(line.seat, line.hand, line.bet): line for line in record.paid}
        s.play.lines_made += 1000  # clear of any id that the record has used
    else:
        for line in record.paid:
            s.emit(events.PayoutReversed(id=line.id))


def take_waiting_cards(s: Situation) -> None:
    while s.waiting:
        dealing.take_card(s, Drawn(s.waiting.pop(0)))


def fault(s: Situation, card: Card | None) -> None:
    _interrupt(s, "fault")
    take_waiting_cards(s)
    if card:
        dealing.take_card(s, Drawn(card))


def link_up(s: Situation, device: str, spots: dict[str, bool]) -> None:
    s.memory.links[device] = True
    for alarm in list(s.memory.alarms):
        if alarm.device == device:
            s.clear(alarm)
    for spot, on in spots.items():
        betting.sense(s, spot, on)


def link_down(s: Situation, device: str) -> None:
    was_up, s.memory.links[device] = s.memory.links.get(device), False
    if all(alarm.device != device for alarm in s.memory.alarms):
        s.raise_alarm("device_lost", device=device)
    for spot in s.memory.modules.get(device, ()):
        betting.sense(s, spot, None)
    if device == SHOE and was_up and s.live:
        _interrupt(s, "shoe")


def _interrupt(s: Situation, cause: str) -> None:
    for card in s.aside:
        card.before_gap = True
    s.clear_holds("interrupted", by=None)
    s.hold("interrupted", cause=cause)
