"""`/metrics`: the floor's health. It needs no sign-in, so it names no person, card or amount."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Final, get_args

from aiohttp import web
from prometheus_client import CollectorRegistry, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector

from croupier.messages.events import AlarmCode
from croupier.pit.alarms import floor_alarms
from croupier.pit.alarms.table_alarms import WORDS
from croupier.pit.board import FloorNotice, Tile
from croupier.pit.recording.recorder import Recorder

_CODES: Final = tuple(dict.fromkeys((*get_args(AlarmCode), *WORDS, *floor_alarms.NAMES)))
_OF_A_TILE: Final[dict[str, tuple[str, Callable[[Tile], int]]]] = {
    "table_online": ("1 if the table is online and in touch.", lambda tile: tile.link == "online"),
    "table_held": ("1 if play is held.", lambda tile: tile.hold is not None),
    "table_simulated": ("1 if the table is simulated.", lambda tile: tile.simulated),
    "table_open_alarms": ("Open alarms, the pit's own included.", lambda tile: len(tile.alarms)),
    "table_events_behind": ("How far the table is beyond the archive's first gap.", lambda tile: tile.behind),
}


class FloorCollector(Collector):
    """Labels are table ids, of which there is a limit, and fixed words. No label comes from a payload."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder

    def collect(self) -> Iterator[Metric]:
        recorder = self._recorder
        for name, text, value in (
            ("broker_connected", "1 while the pit is connected to the broker.", recorder.board.connected),
            ("inbox_bytes", "Messages waiting to be archived.", recorder.inbox.size),
            ("archive_connected", "1 while the pit can write to its archive.", recorder.board.archiving),
            ("archive_records", "Records in the archive.", recorder.archive.head[0]),
            ("notifications_failing", "Notification services that fail or are slow.", len(recorder.board.undelivered)),
        ):
            yield GaugeMetricFamily(f"croupier_{name}", text, value)
        yield CounterMetricFamily("croupier_stray_messages", "Messages under no usable table id.", recorder.strays)
        yield from _of_tiles(recorder.board.since().tiles, recorder.board.floor_alarms)
        events = CounterMetricFamily("croupier_events", "Events read, by what they were.", labels=["table", "kept"])
        skipped = CounterMetricFamily("croupier_skipped_messages", "Messages skipped.", labels=["table", "why"])
        for table, watch in recorder.watches.copy().items():
            for kept, count in watch.tally.events.items():
                events.add_metric([table, kept], count)
            for why, count in watch.tally.skipped.items():
                skipped.add_metric([table, why], count)
        yield from (events, skipped)


def _of_tiles(tiles: list[Tile], of_floor: list[FloorNotice]) -> Iterator[Metric]:
    for name, (text, value) in _OF_A_TILE.items():
        family = GaugeMetricFamily(f"croupier_{name}", text, labels=["table"])
        for tile in tiles:
            family.add_metric([tile.table], value(tile))
        yield family
    codes = Counter(alarm.code if alarm.code in _CODES else "other" for tile in tiles for alarm in tile.alarms)
    codes.update(alarm.code for alarm in of_floor)
    family = GaugeMetricFamily("croupier_open_alarms", "Open alarms on the floor.", labels=["code"])
    for code in (*_CODES, "other"):
        family.add_metric([code], codes[code])
    yield family


def add_metrics(app: web.Application, recorder: Recorder) -> None:
    registry, one_at_a_time = CollectorRegistry(), asyncio.Lock()
    registry.register(FloorCollector(recorder))
    ProcessCollector(registry=registry)

    async def metrics(request: web.Request) -> web.Response:
        encode, content_type = choose_encoder(request.headers.get("Accept", ""))
        async with one_at_a_time:
            return web.Response(body=await asyncio.to_thread(encode, registry), headers={"Content-Type": content_type})

    app.router.add_get("/metrics", metrics)
