"""What the pure table cannot know about its own books: the calendar, its sealed files, and the config at a start."""

from dataclasses import replace

from croupier.daemon import stored_table
from croupier.journal.records import JournalError
from croupier.journal.writer import Journal
from croupier.messages.commands import Adjust
from croupier.messages.day_commands import Transfer
from croupier.money import decimals_of
from croupier.table.inputs import Commanded, RoundMoney
from croupier.table.ledger import Ledger
from croupier.table.setup import Setup


def check_currency(journal: Journal, ledger: Ledger, setup: Setup) -> None:
    """The chips in an open tray have been counted in one currency, so play in another could not be set against them."""
    kept, configured = ledger.book.currency, setup.limits.currency
    if ledger.is_open and kept != configured:
        raise JournalError(
            f"{journal.path} has its ledger open in {kept}, and the config says {configured}. Put `currency` back to "
            f'"{kept}", start the table and have a supervisor close it. Then change the currency.'
        )


def completed(sent: Commanded, journal: Journal, ledger: Ledger, setup: Setup, time: str) -> Commanded:
    """Adds the year of a slip, or the money of an adjusted round, which is then journalled with the command."""
    command = sent.command
    if isinstance(command, Transfer) and command.year is None:
        return replace(sent, command=command.model_copy(update={"year": int(time[:4])}))
    if isinstance(command, Adjust):
        return replace(sent, then=_money_of(command, journal, ledger, setup.seats))
    return sent


def _money_of(command: Adjust, journal: Journal, ledger: Ledger, seats: int) -> RoundMoney | None:
    """It has no currency if nothing says what that was. None is for a recent round that had no first card."""
    if opening := journal.round_opening(command.round):
        return stored_table.read_round_money(*opening)
    if command.round >= journal.header.start.round:
        return None
    latest, since = ledger.cards.limits, ledger.same_currency_from
    if latest and since is not None and command.round >= since:
        return RoundMoney(latest.currency, latest.decimals, seats)
    named = command.currency or ""
    is_a_code = len(named) == 3 and named.isascii() and named.isalpha() and named.isupper()
    return RoundMoney(named, decimals_of(named), seats) if is_a_code else RoundMoney("", 0, seats)
