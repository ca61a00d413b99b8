"""The spots' accounts as the state shows them: the orders, what is owed and has moved, and the readers' checks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from croupier.games.terms import Spot
from croupier.messages.state import AccountView, OrderView, PayCheckView
from croupier.money import Limits
from croupier.table.money.accounts import Account, Part
from croupier.table.money.pay_checks import PayCheck


def orders(parts: Mapping[Part, Account], spots: Sequence[str]) -> list[OrderView]:
    found = []
    for spot, accounts in _by_spot(parts, spots):
        due = [account for account in accounts if account.balance != 0]
        if due and (amount := _sum(account.balance for account in due)) != 0:
            ids = [line.id for account in accounts for line in account.owed if line.id]
            seen = all(account.is_watched for account in due)
            found.append(OrderView(seat=spot.seat, spot=spot.name, amount=amount, lines=ids, seen=seen))
    return found


def accounts_view(parts: Mapping[Part, Account], spots: Sequence[str]) -> list[AccountView]:
    return [
        AccountView(
            seat=spot.seat,
            spot=spot.name,
            owed=_sum(line.tray_net for account in accounts for line in account.owed),
            moved=_sum(net for each in accounts for net in (each.seen_moved, *(line.tray_net for line in each.moved))),
            status=_status(accounts),
        )
        for spot, accounts in _by_spot(parts, spots)
    ]


def checks_view(checks: Mapping[Spot, PayCheck], limits: Limits) -> list[PayCheckView]:
    return [check.view(spot, limits) for spot, check in checks.items() if check.lines or check.is_open]


def _by_spot(parts: Mapping[Part, Account], spots: Sequence[str]) -> Iterator[tuple[Spot, list[Account]]]:
    """They come in paying order."""
    order = {name: index for index, name in enumerate(spots)}
    for spot in sorted({part.spot for part in parts}, key=lambda s: (s.seat, order.get(s.name, len(order)))):
        yield spot, [parts[part] for part in (Part(spot, True), Part(spot, False)) if part in parts]


def _status(accounts: Sequence[Account]) -> Literal["due", "moved", "checked", "unchecked"]:
    if _sum(account.balance for account in accounts) != 0:
        return "due"
    checks = [account.check for account in accounts if account.check]
    if not checks:
        return "moved"
    return "checked" if len(checks) == len(accounts) and checks[0].result != "unchecked" else "unchecked"


def _sum(amounts: Iterable[int | None]) -> int | None:
    listed = list(amounts)
    return None if None in listed else sum(filter(None, listed))
