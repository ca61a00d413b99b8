"""A long simulation, shared among the machine's cores."""

import random
import signal
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context
from typing import Final

from croupier.simulator.tally import Tally
from croupier.simulator.trial import Trial
from croupier.table.setup import Setup

BATCH_ROUNDS: Final = 2000


def simulate(
    setup: Setup, *, rounds: int, seats: int, seed: int, workers: int, progress: Callable[[int], object]
) -> Tally:
    """Each batch has a seed of its own, so the result does not depend on the number of workers."""
    total = Tally()
    for tally in _tallies(setup, rounds, seats, seed, workers):
        total.merge(tally)
        progress(total.rounds)
    return total


def _tallies(setup: Setup, rounds: int, seats: int, seed: int, workers: int) -> Iterator[Tally]:
    batches = ((setup, min(BATCH_ROUNDS, rounds - at), seats, f"{seed}/{at}") for at in range(0, rounds, BATCH_ROUNDS))
    if workers == 1 or rounds <= BATCH_ROUNDS:
        yield from (_play(*batch) for batch in batches)
        return
    # Spawned, since forking beside the progress bar's thread is unsafe. Interrupts are left to the parent.
    with ProcessPoolExecutor(workers, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        running: deque[Future[Tally]] = deque()
        try:
            for batch in batches:
                running.append(pool.submit(_play, *batch))
                if len(running) > 2 * workers:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def _play(setup: Setup, rounds: int, seats: int, seed: str) -> Tally:
    return Trial(setup, seats, random.Random(seed)).play(rounds)
