"""What a dispute file proves and what it does not, for its page and for `verify` alike."""

from collections.abc import Iterator
from typing import Final

from croupier.pit.dispute.evidence import Exhibit, FromArchive, FromJournal, published_head
from croupier.words import Words, _

ALONE: Final = _(
    "Alone, this file shows that its page, its records and their hashes agree. It is not signed, and a forger "
    "could make one that agrees too."
)


def claims(evidence: Exhibit) -> Iterator[Words]:
    """Says what the file's records prove."""
    yield from _of_the_archive(evidence) if isinstance(evidence, FromArchive) else _of_the_journal(evidence)
    yield _(
        "To compare every record with its source, and to find any that was left out, run `croupier journal verify "
        "FILE --against SOURCE` with the pit’s archive or the table’s journal."
    )


def _of_the_archive(evidence: FromArchive) -> Iterator[Words]:
    yield _(
        "Each hash is a head that the archive once had. Other records of the floor lie between these, so a head "
        "vouches for its own record only. The last is {head}.",
        head=evidence.records[-1].hash,
    )


def _of_the_journal(evidence: FromJournal) -> Iterator[Words]:
    if seqs := [each.seq for each in evidence.up_to_head() if each.seq]:
        yield _(
            "Events {first} to {last} lead unbroken to the head {head}, which the table published at the round’s end. "
            "If the pit or a platform holds that head, they have not changed since. It vouches for no other event, "
            "not even the one that carries it.",
            first=seqs[0],
            last=seqs[-1],
            head=published_head(evidence),
        )
    else:
        yield _("No event here leads to a head that the table published.")
    if not all(each.hash for each in evidence.records):
        yield _(
            "An event with no hash concerns a face-down card that is withheld: one from outside the round, or any "
            "while the round is in play or if it left a card over."
        )
