"""The spots' accounts in a checkpoint, so that an order outlasts a restart."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from croupier.games import GAMES
from croupier.games.terms import Spot
from croupier.journal import format1
from croupier.messages.events import Line
from croupier.messages.state import Layout
from croupier.table.money.accounts import Account, Accounts, Part, spot_of
from croupier.table.money.pay_checks import PayCheck


def stored(accounts: Accounts, layout: Layout | None) -> list[format1.Account]:
    """Lines are most of a checkpoint, so those that the layout holds already go by their ids."""
    laid_out = _by_id(layout)
    return [
        format1.Account(
            str(spot),
            has_reader,
            [line.id for line in each.owed] if all(laid_out.get(n.id) == n for n in each.owed) else _dumped(each.owed),
            None if list(each.moved) == list(each.owed) else _dumped(each.moved),
            each.part_moved,
            format1.PayCheck(**asdict(each.check)) if each.check else None,
            (_dumped(each.when_it_left[0]), each.when_it_left[1]) if each.when_it_left else None,
        )
        for (spot, has_reader), each in accounts.parts.items()
    ]


def restore(accounts: Accounts, checkpoint: format1.Checkpoint, layout: Layout | None) -> None:
    laid_out = _by_id(layout)
    if checkpoint.accounts is None:
        _restore_from_checks(accounts, checkpoint, layout)
        return
    accounts.round = checkpoint.accounts_round
    for each in checkpoint.accounts:
        owed = [laid_out[line] if isinstance(line, str) else Line.model_validate(line) for line in each.owed]
        moved = owed if each.moved is None else list(map(Line.model_validate, each.moved))
        part = Part(Spot.parse(each.spot), each.has_reader)
        accounts.parts[part] = Account(owed, moved, each.part_moved, _live_check(each.check) if each.check else None)
        if left := each.when_it_left:
            accounts.parts[part].when_it_left = list(map(Line.model_validate, left[0])), left[1]


def _restore_from_checks(accounts: Accounts, checkpoint: format1.Checkpoint, layout: Layout | None) -> None:
    """A checkpoint with no accounts says only which lines a reader was still waiting for. The rest have moved."""
    if layout is None:
        return
    accounts.round, checks = layout.round, checkpoint.sight.checks if checkpoint.sight else {}
    spec = GAMES[checkpoint.setup["game"]].widest_spec()
    watched = {line: name for name, check in checks.items() for line in check.lines}
    for line in _by_id(layout).values():
        spot = Spot.parse(watched[line.id]) if line.id in watched else spot_of(line, spec)
        account = accounts.parts.setdefault(Part(spot, line.id in watched), Account())
        account.owed = [*account.owed, line]
        account.check = _live_check(checks[watched[line.id]]) if line.id in watched else None
        account.moved = () if account.is_watched else account.owed


def _live_check(check: format1.PayCheck) -> PayCheck:
    is_open = check.result is None if check.is_open is None else check.is_open
    held = (check.now or check.before or 0) if check.held is None else check.held
    named: dict[str, Any] = asdict(check) | {"is_open": is_open, "held": held}
    return PayCheck(**named)


def _by_id(layout: Layout | None) -> dict[str, Line]:
    return {line.id: Line(**line.model_dump(exclude={"due"})) for line in (layout.payouts if layout else ())}


def _dumped(lines: Sequence[Line]) -> list[dict[str, Any]]:
    return [line.model_dump(mode="json") for line in lines]
