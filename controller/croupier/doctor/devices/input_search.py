"""Finds the function and the addresses at which a Modbus module keeps its inputs."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Final

from croupier_drivers.sensors.modbus import ADDRESSES, FUNCTIONS, MOST_REGISTERS, Block, ModbusMaster, PollFailed

PATIENT_S: Final = 0.25
MOST_INPUTS: Final = 64  # At most this many are looked for, unless `wiring` lists more.

_DISCRETE_INPUTS: Final = 2
_ILLEGAL_FUNCTION: Final = 1
_MOST_SILENCES: Final = 2  # Each silence costs a long wait.
_MOST_BLOCKS: Final = 4  # At most this many blocks are sought for one function.
_SWITCHED: Final = {0, 1, 0xFF, 0xFF00, 0xFFFF}
# The search tries enough low addresses to find any four inputs in a row. It then tries the address after each round
# number that makers like, which finds a block that begins at either.
_ROUND_NUMBERS: Final = (range(300, 1000, 100), range(1000, 11000, 1000), range(512, 4096, 256), range(0, 65536, 4096))
_PLACES: Final = {*range(8), *range(8, 272, 4), *(number + 1 for numbers in _ROUND_NUMBERS for number in numbers)}


def ask(master: ModbusMaster, block: Block) -> tuple[int, ...] | PollFailed:
    """Asks twice if need be, so that one lost reply is not taken for a refusal."""
    try:
        return master.read(block, PATIENT_S)
    except PollFailed as failure:
        if failure.fault == "exception":
            return failure
    try:
        return master.read(block, PATIENT_S)
    except PollFailed as failure:
        return failure


def widest(master: ModbusMaster, block: Block) -> Block:
    """Gives the block with as many inputs as can be read from its first address, which may be none."""
    limit = min(MOST_REGISTERS if block.in_registers else ADDRESSES, ADDRESSES - block.first)
    most = block._replace(inputs=min(max(block.inputs, MOST_INPUTS), limit))
    if _reads(master, most):
        return most
    counts = range(1, most.inputs)
    return block._replace(inputs=bisect_left(counts, True, key=lambda n: not _reads(master, block._replace(inputs=n))))


def look_like_inputs(values: tuple[int, ...]) -> bool:
    """Whether each value means on or off. Registers may hold settings and measurements instead."""
    return set(values) <= _SWITCHED


def blocks_of(master: ModbusMaster, wanted: Block) -> list[Block]:
    """Gives the block that holds the wanted first address, or else every block that the unit is found to have."""
    own = list(_blocks(master, wanted))
    if holding := [block for block in own if 0 <= wanted.first - block.first < block.inputs]:
        return holding
    others = (wanted._replace(function=function) for function in FUNCTIONS if function != wanted.function)
    return own + [block for other in others for block in _blocks(master, other)]


def likeliest(master: ModbusMaster, wanted: Block, blocks: list[Block]) -> Block | None:
    """Gives the block that holds the inputs, or None unless just one of them can."""
    mirrors: dict[tuple[int, int, bool], Block] = {}  # Functions 3 and 4 often read the same registers.
    for block in blocks:
        # A block that is as long as the search goes may run on as far as the wanted address.
        runs_on = block.inputs >= MOST_INPUTS and block.first < wanted.first
        if not runs_on and (not block.in_registers or _are_switches(master, block, wanted.inputs)):
            mirrors.setdefault((block.first, block.inputs, block.in_registers), block)
    possible = list(mirrors.values())
    possible = [block for block in possible if block.function in (wanted.function, _DISCRETE_INPUTS)] or possible
    return possible[0] if len(possible) == 1 else None


def _are_switches(master: ModbusMaster, block: Block, wanted: int) -> bool:
    """Whether this block of registers surely holds one input in each.

    A block that is shorter than the wiring may have an input in each bit, and in a long one they may lie anywhere.
    """
    if not wanted <= block.inputs < MOST_INPUTS:
        return False
    values = ask(master, block._replace(inputs=wanted))
    return isinstance(values, tuple) and look_like_inputs(values)


def _blocks(master: ModbusMaster, wanted: Block) -> Iterator[Block]:
    def one(address: int) -> Block:
        return wanted._replace(first=address, inputs=1)

    if wanted.first and _reads(master, one(wanted.first)) and (block := widest(master, wanted)).inputs >= wanted.inputs:
        yield block
        return
    # A manual's input 10001 or register 40001 is address 0.
    likely = {0, 1, wanted.first, min(wanted.first + 1, ADDRESSES - 1), max(wanted.first % 10_000 - 1, 0)}
    gap_from: int | None = 0
    silences = found = 0
    for address in sorted(_PLACES | likely):
        if address not in likely and (silences > _MOST_SILENCES or found >= _MOST_BLOCKS):
            continue
        answer = ask(master, one(address))
        if isinstance(answer, PollFailed):
            if answer.code == _ILLEGAL_FUNCTION:
                return
            gap_from, silences = address + 1, silences + (answer.code is None)
        elif gap_from is not None:
            first = gap_from + bisect_left(range(gap_from, address), True, key=lambda at: _reads(master, one(at)))
            gap_from, found = None, found + 1
            if (block := widest(master, wanted._replace(first=first))).inputs:
                yield block


def _reads(master: ModbusMaster, block: Block) -> bool:
    return isinstance(ask(master, block), tuple)
