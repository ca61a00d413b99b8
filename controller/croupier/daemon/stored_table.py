"""The table at rest, as a checkpoint stores it. The reading half raises ValidationError."""

from collections.abc import Callable
from dataclasses import asdict, fields
from typing import Any, Final

from pydantic import BaseModel, TypeAdapter
from pydantic_core import from_json, to_json

from croupier.daemon import stored_accounts, stored_ledger
from croupier.games.terms import Match, Move, Spot, Stake, Winning
from croupier.journal import format1
from croupier.messages.events import DeckReport, RoundStarted
from croupier.messages.state import Layout, PastRound
from croupier.table import inputs
from croupier.table.alarms import Alarm
from croupier.table.outgoing import Outgoing, Position, at_the_seats
from croupier.table.round.disclosure import announce
from croupier.table.round.open_round import History, OpenRound
from croupier.table.round.payouts import Payouts, fate_of
from croupier.table.round.record import LoggedCard, RoundLog, Step
from croupier.table.setup import Setup
from croupier.table.shoe.count import ShoeCount
from croupier.table.table import Table
from croupier.words import Words

_CHECKPOINT: Final = TypeAdapter(format1.Checkpoint)
_BOOK: Final = TypeAdapter(format1.Book)
_SETUP: Final = TypeAdapter(Setup)


def _fields_of(shape: type, value: object, **converted: object) -> dict[str, Any]:
    """The fields of a stored shape, taken by name from a value of that shape or from the live one that it stores."""
    return {each.name: getattr(value, each.name) for each in fields(shape)} | converted


def _payload(model: BaseModel | None) -> Any:
    return model and model.model_dump(mode="json")


def write_checkpoint(table: Table) -> str:
    bets, history, ledger = table.bets, table.rounds.history, table.ledger
    configured = table.rounds.posted.instead_of
    stored = format1.Checkpoint(
        setup=_SETUP.dump_python(table.rounds.setup),
        now_ms=table.out.now_ms,
        round=table.out.round,
        turn=table.turn,
        dealer=table.out.dealer,
        felt=format1.Felt(
            {str(spot): on for spot, on in bets.seen.sensors.items()},
            {str(spot): stake for spot, stake in bets.keyed.stakes.items()},
            [str(spot) for spot, on in bets.seen.last_seen.items() if on and bets.seen.sensors.get(spot) is None],
            {str(spot): ms for spot, ms in bets.keyed.given_ms.items()},
            sorted(map(str, bets.keyed.old_chips)),
            sorted(map(str, bets.keyed.for_next_chips)),
            bets.seen.lag_ms,
        ),
        shoe=format1.ShoeCount(**_fields_of(format1.ShoeCount, table.shoe)),
        modules=table.devices.modules,
        links=table.devices.links,
        pressed_ms=table.devices.pressed_ms,
        alarms=[
            format1.Alarm(**_fields_of(format1.Alarm, a, detail=a.detail and asdict(a.detail)))
            for a in table.alarms.open
        ],
        last_alarm=table.alarms.last_id,
        check_no_reads=table.shoe.no_reads,
        last_check=_payload(table.shoe.last_check),
        last_layout=_payload(history.last()),
        recent=list(map(_payload, history.recent())),
        sight=_stored_sight(table),
        last_round=_stored_round(table.rounds.last, table.rounds.setup) if table.rounds.last else None,
        sums=stored_ledger.stored_sums(ledger),
        followed=stored_ledger.stored_following(ledger, table.rounds.setup),
        players=at_the_seats(table.out.players),
        players_behind=[(*where, player) for where, player in table.out.players.items() if where.bettor != "seat"],
        accounts=stored_accounts.stored(table.accounts, history.last()),
        suspended=table.out.suspended,
        has_settings=table.devices.settings is not None,
        accounts_round=table.accounts.round,
        configured_limits=stored_ledger.LIMITS.dump_python(configured) if configured else None,
    )
    return _CHECKPOINT.dump_json(stored).decode()


def write_book(table: Table) -> str:
    book = from_json(stored_ledger.write_book(table.ledger.book))
    return to_json(book | {"settings": table.devices.settings}).decode()


def read_checkpoint(body: str, last_book: Callable[[], str]) -> Table:
    stored = _CHECKPOINT.validate_json(body)
    last_check = DeckReport.model_validate(stored.last_check) if stored.last_check else None
    setup = _SETUP.validate_python(stored.setup)
    table = Table(
        setup,
        ShoeCount(**_fields_of(format1.ShoeCount, stored.shoe), no_reads=stored.check_no_reads, last_check=last_check),
        stored_ledger.live_ledger(stored, setup, last_book),
    )
    table.out.players = {Position(seat): player for seat, player in stored.players.items()}
    table.out.players |= {Position(seat, bettor): player for seat, bettor, player in stored.players_behind}
    table.out.suspended = stored.suspended
    table.devices.settings = _BOOK.validate_json(last_book()).settings if stored.has_settings else None
    table.rounds.posted.instead_of = (
        stored_ledger.LIMITS.validate_python(stored.configured_limits) if stored.configured_limits else None
    )
    table.out.now_ms, table.out.round, table.out.dealer = stored.now_ms, stored.round, stored.dealer
    table.turn = stored.turn
    table.bets.seen.sensors = {Spot.parse(name): on for name, on in stored.felt.sensors.items()}
    table.bets.seen.last_seen = dict.fromkeys(map(Spot.parse, stored.felt.last_covered), True)
    table.bets.keyed.stakes = {Spot.parse(name): Stake(*stake) for name, stake in stored.felt.keyed.items()}
    table.bets.keyed.given_ms = {Spot.parse(name): ms for name, ms in stored.felt.keyed_ms.items()}
    table.bets.seen.lag_ms = stored.felt.lag_ms
    table.bets.keyed.old_chips = set(map(Spot.parse, stored.felt.old_chips))
    table.bets.keyed.for_next_chips = set(map(Spot.parse, stored.felt.for_next_chips))
    table.devices.modules, table.devices.links = stored.modules, stored.links
    table.devices.pressed_ms = stored.pressed_ms
    table.alarms.open = [
        Alarm(**_fields_of(format1.Alarm, a, detail=a.detail and Words(**a.detail))) for a in stored.alarms
    ]
    table.alarms.last_id = stored.last_alarm
    last_layout = Layout.model_validate(stored.last_layout) if stored.last_layout else None
    table.rounds.history = History(last_layout, map(PastRound.model_validate, stored.recent))
    if sight := stored.sight:
        table.sensors.rewire(sight.signs)
        table.devices.readers = sight.readers
        table.bets.seen.readings = {Spot.parse(name): Stake(*stake) for name, stake in sight.readings.items()}
        for spot, reading in table.bets.seen.readings.items():
            table.stacks.read(spot, reading.amount, stored.now_ms)
    stored_accounts.restore(table.accounts, stored, last_layout)
    table.devices.follow_the_wiring()
    if stored.last_round and last_layout:
        table.rounds.last = _live_round(stored.last_round, last_layout, table)
    return table


def _stored_sight(table: Table) -> format1.Sight | None:
    if not (table.sensors.levels or table.bets.seen.readings):
        return None
    readings: dict[str, Any] = {str(spot): stake for spot, stake in table.bets.seen.readings.items()}
    return format1.Sight(table.sensors.levels, table.devices.readers, readings, checked_round=0, checks={})


def _stored_round(last: OpenRound, in_force: Setup) -> format1.LastRound:
    log = last.log
    steps: list[Any] = [inputs.StoredMove.of(s) if isinstance(s, Move) else (s.n, s.value, s.blind) for s in log.steps]
    setup = None if last.setup == in_force else _SETUP.dump_python(last.setup)
    return format1.LastRound(
        setup,
        {str(spot): stake for spot, stake in log.bets.items()},
        steps,
        log.last_n,
        last.shoe_drawn,
        last.payouts.made,
        [(*match, stake) for match, stake in log.follows.items()],
    )


def _live_round(stored: format1.LastRound, layout: Layout, table: Table) -> OpenRound:
    setup = _SETUP.validate_python(stored.setup) if stored.setup else table.rounds.setup
    steps: list[Step] = []
    for step in stored.steps:
        match step:
            case (n, value, blind):
                steps.append(LoggedCard(value, blind=blind, n=n))
            case _:
                steps.append(inputs.StoredMove(*step).move())
    log = RoundLog(
        setup.make_game(), {Spot.parse(name): Stake(*stake) for name, stake in stored.bets.items()}, guarded=False
    )
    for seat, spot, what, number, stake in stored.follows:
        log.set_follow(Match(seat, spot, what, number), Stake(*stake))
    for line in layout.payouts:
        if isinstance(fate := fate_of(line), Winning) and fate.row:
            log.set_win(Spot(line.seat, line.bet), fate)
    log.restore(steps, stored.last_n)
    announce(log.cards, log, Outgoing())  # These events go nowhere, since they have all been published.
    last = OpenRound(layout.round, setup, log, Payouts(setup.limits, table.out), begun=True, settled=True)
    last.payouts.restore(layout.payouts, stored.lines_made)
    last.adjustments, last.shoe_drawn, last.dead = list(layout.adjustments), stored.shoe_drawn, list(layout.dead)
    return last


def read_round_money(started: str, checkpoint: str) -> inputs.RoundMoney:
    """Reads it from a round's `round_started`, and from the last checkpoint before that."""
    event = RoundStarted.model_validate_json(started)
    setup = _SETUP.validate_python(_CHECKPOINT.validate_json(checkpoint).setup)
    seats = max([setup.seats, *(bet.seat for bet in event.bets)])
    return inputs.RoundMoney(event.limits.currency, event.limits.decimals, seats)
