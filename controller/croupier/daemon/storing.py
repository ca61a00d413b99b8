"""Between the live table and the shapes that its journal stores. The reading half raises ValidationError."""

from collections.abc import Callable
from dataclasses import asdict, fields
from functools import cache, lru_cache
from typing import Any, Final, TypeVar

from pydantic import BaseModel, TypeAdapter
from pydantic_core import from_json, to_json

from croupier.daemon import stored_accounts, stored_ledger
from croupier.games.terms import Match, Move, Spot, Stake, Win
from croupier.journal import format1
from croupier.messages.commands import vocabulary
from croupier.messages.events import DeckReport, Line, RoundStarted
from croupier.messages.reply import Reply
from croupier.messages.state import Layout, PastRound
from croupier.money import Limits
from croupier.table import inputs
from croupier.table.alarms import Alarm
from croupier.table.inputs import AnyInput
from croupier.table.outgoing import Outgoing, Position, at_the_seats
from croupier.table.round.disclosure import announce
from croupier.table.round.open_round import History, OpenRound
from croupier.table.round.payouts import Payouts, fate_of
from croupier.table.round.record import LoggedCard, RoundLog, Step
from croupier.table.setup import Setup
from croupier.table.shoe import reports
from croupier.table.shoe.count import ShoeCount
from croupier.table.table import Table
from croupier.words import Words

T = TypeVar("T")

_LOGGED: Final = TypeAdapter(format1.Logged)
_CHECKPOINT: Final = TypeAdapter(format1.Checkpoint)
_BOOK: Final = TypeAdapter(format1.Book)

_STORED: Final[dict[type, type]] = {
    inputs.CardRead: format1.Card,
    inputs.ShoeResult: format1.ShoeResult,
    reports.ValueGiven: format1.Value,
    reports.CardReused: format1.Reused,
    inputs.NoRead: format1.NoRead,
    inputs.Noted: format1.Noted,
    inputs.SpotChanged: format1.Spot,
    inputs.StackRead: format1.Stack,
    inputs.KeyPressed: format1.Key,
    inputs.LinkUp: format1.LinkUp,
    inputs.LinkDown: format1.LinkDown,
    inputs.Faulted: format1.Faulted,
    inputs.StaffChanged: format1.Staff,
    inputs.Chattering: format1.Chattering,
}
_BARE: Final[dict[type, Any]] = {
    inputs.SpotsSettled: "spots_settled",
    inputs.CutCardRead: "cut_card",
    inputs.TimePassed: "timer",
    inputs.WaitEnded: "wait_ended",
    inputs.Stalled: "stalled",
    reports.ShoeStarted: "shoe_started",
}
_LIVE: Final = {stored: live for live, stored in (_STORED | _BARE).items()}


def _recast(value: Any, kind: type[T], **converted: object) -> T:
    """Field by field in order, so that the two classes need not share a name. `converted` goes by the new one's."""
    pairs = _paired(kind, type(value))  # type: ignore[arg-type]
    return kind(**{new: getattr(value, old) for new, old in pairs} | converted)


@cache
def _paired(new: type, old: type) -> list[tuple[str, str]]:
    return [(one.name, other.name) for one, other in zip(fields(new), fields(old), strict=False)]


def _payload(model: BaseModel | None) -> Any:
    return model and model.model_dump(mode="json")


def _stored_setup(setup: Setup) -> format1.Setup:
    named = {each.name: getattr(setup, each.name) for each in fields(setup)}
    named["limits"] = _recast(setup.limits, format1.Limits)
    return format1.Setup(**named, verdicts=True)


def _live_setup(setup: format1.Setup) -> Setup:
    named = {each.name: getattr(setup, each.name) for each in fields(Setup)}
    named["limits"] = _recast(setup.limits, Limits)
    return Setup(**named)


def _stored_move(move: Move) -> format1.Move:
    return move.do, move.seat, move.hand, move.stake, move.card, move.addressed


def _live_move(stored: Any) -> Move:
    do, seat, hand, stake, card, addressed = stored
    return Move(do, seat, hand, Stake(*stake), card, addressed=addressed)


def _stored_route(route: inputs.Route) -> format1.Route:
    return [_stored_move(step) if isinstance(step, Move) else step for step in route]


def _live_route(stored: format1.Route) -> inputs.Route:
    return tuple(inputs.Placing(*step) if len(step) == 4 else _live_move(step) for step in stored)


def write_input(happened: AnyInput, at_ms: int, time: str, reply: Reply | None) -> str:
    if type(happened) is inputs.CardRead:  # the same as below, in a sixth of the time
        return f'{{"at_ms":{at_ms},"time":"{time}","input":{_stored_card(happened)},"reply":null}}'
    stored: format1.Input
    match happened:
        case inputs.Commanded(role, who, command, then, chosen):
            choice = format1.Choice(chosen.kind, chosen.role, _stored_route(chosen.route)) if chosen else None
            money = _recast(then, format1.RoundMoney) if then else None
            stored = format1.Command(role, who, _payload(command), money, choice)
        case inputs.Weighed(doubted, vouched):
            stored = format1.Weighed(doubted, _stored_route(vouched) if vouched else None)
        case inputs.Started(setup, published, installed):
            doubt = _recast(published, format1.Doubt, paid=list(map(_payload, published.paid))) if published else None
            stored = format1.Started(
                _stored_setup(setup), doubt, _recast(installed, format1.Installation) if installed else None
            )
        case _:
            kind = type(happened)
            stored = format1.Bare(_BARE[kind]) if kind in _BARE else _recast(happened, _STORED[kind])
    return _LOGGED.dump_json(format1.Logged(at_ms, time, stored, _payload(reply))).decode()


@lru_cache(1024)
def _stored_card(card: inputs.CardRead) -> str:
    return to_json(_recast(card, format1.Card)).decode()


def read_input(body: str) -> tuple[AnyInput, int]:
    """With its time on the table's clock."""
    logged = _LOGGED.validate_json(body)
    happened: AnyInput
    match logged.input:
        case format1.Command(role, who, command, then, choice):
            money = _recast(then, inputs.RoundMoney) if then else None
            chosen = inputs.Choice(choice.kind, choice.role, _live_route(choice.route)) if choice else None
            happened = inputs.Commanded(role, who, vocabulary().adapter.validate_python(command), money, chosen)
        case format1.Weighed(doubted, vouched):
            happened = inputs.Weighed(doubted, _live_route(vouched) if vouched else None)
        case format1.Started(setup, doubt, installed):
            published = (
                _recast(doubt, inputs.Published, paid=list(map(Line.model_validate, doubt.paid))) if doubt else None
            )
            happened = inputs.Started(
                _live_setup(setup), published, _recast(installed, inputs.Installation) if installed else None
            )
        case format1.Bare(kind):
            happened = _LIVE[kind]()
        case stored:
            happened = _recast(stored, _LIVE[type(stored)])
    return happened, logged.at_ms


def has_verdicts(body: str) -> bool:
    """Of a checkpoint or a start: whether the inputs that follow it have the tracker's verdicts among them."""
    stored = from_json(body)
    return bool(stored.get("input", stored)["setup"].get("verdicts"))


def read_reply(body: str) -> Reply:
    return Reply.model_validate(_LOGGED.validate_json(body).reply)


def write_checkpoint(table: Table) -> str:
    bets, history, ledger = table.bets, table.rounds.history, table.ledger
    configured = table.rounds.posted.instead_of
    stored = format1.Checkpoint(
        setup=_stored_setup(table.rounds.setup),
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
        shoe=_recast(table.shoe, format1.Shoe),
        modules=table.devices.modules,
        links=table.devices.links,
        pressed_ms=table.devices.pressed_ms,
        alarms=[_recast(a, format1.Alarm, detail=a.detail and asdict(a.detail)) for a in table.alarms.open],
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
        configured_limits=_recast(configured, format1.Limits) if configured else None,
    )
    return _CHECKPOINT.dump_json(stored).decode()


def write_book(table: Table) -> str:
    book = from_json(stored_ledger.write_book(table.ledger.book))
    return to_json(book | {"settings": table.devices.settings}).decode()


def read_checkpoint(body: str, last_book: Callable[[], str]) -> Table:
    stored = _CHECKPOINT.validate_json(body)
    last_check = DeckReport.model_validate(stored.last_check) if stored.last_check else None
    setup = _live_setup(stored.setup)
    table = Table(
        setup,
        _recast(stored.shoe, ShoeCount, no_reads=stored.check_no_reads, last_check=last_check),
        stored_ledger.live_ledger(stored, setup, last_book),
    )
    table.out.players = {Position(seat): player for seat, player in stored.players.items()}
    table.out.players |= {Position(seat, bettor): player for seat, bettor, player in stored.players_behind}
    table.out.suspended = stored.suspended
    table.devices.settings = _BOOK.validate_json(last_book()).settings if stored.has_settings else None
    table.rounds.posted.instead_of = _recast(stored.configured_limits, Limits) if stored.configured_limits else None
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
    table.alarms.open = [_recast(a, Alarm, detail=a.detail and Words(**a.detail)) for a in stored.alarms]
    table.alarms.last_id = stored.last_alarm
    last_layout = Layout.model_validate(stored.last_layout) if stored.last_layout else None
    table.rounds.history = History(last_layout, map(PastRound.model_validate, stored.recent))
    if sight := stored.sight:
        table.sensors.levels, table.devices.readers = sight.signs, sight.readers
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
    steps: list[Any] = [_stored_move(s) if isinstance(s, Move) else (s.n, s.value, s.blind) for s in log.steps]
    setup = None if last.setup == in_force else _stored_setup(last.setup)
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
    setup = _live_setup(stored.setup) if stored.setup else table.rounds.setup
    steps: list[Step] = []
    for step in stored.steps:
        match step:
            case (n, value, blind):
                steps.append(LoggedCard(value, blind=blind, n=n))
            case _:
                steps.append(_live_move(step))
    log = RoundLog(
        setup.make_game(), {Spot.parse(name): Stake(*stake) for name, stake in stored.bets.items()}, guarded=False
    )
    for seat, spot, what, number, stake in stored.follows:
        log.set_follow(Match(seat, spot, what, number), Stake(*stake))
    for line in layout.payouts:
        if isinstance(fate := fate_of(line), Win) and fate.row:
            log.set_win(Spot(line.seat, line.bet), fate)
    log.restore(steps, stored.last_n)
    announce(log.cards, log, Outgoing())  # into nothing, since all that has been published
    last = OpenRound(layout.round, setup, log, Payouts(setup.limits, table.out), begun=True, settled=True)
    last.payouts.restore(layout.payouts, stored.lines_made)
    last.adjustments, last.shoe_drawn, last.dead = list(layout.adjustments), stored.shoe_drawn, list(layout.dead)
    return last


def read_round_money(started: str, checkpoint: str) -> inputs.RoundMoney:
    """From a round's `round_started`, and the last checkpoint before it."""
    event, setup = RoundStarted.model_validate_json(started), _CHECKPOINT.validate_json(checkpoint).setup
    seats = max([setup.seats, *(bet.seat for bet in event.bets)])
    return inputs.RoundMoney(event.limits.currency, event.limits.decimals, seats)
