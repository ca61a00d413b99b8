"""A broker with no accounts, on loopback, for demos, schools and trials."""

import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class PortBusyError(Exception):
    """The message names the port and the remedy."""


def free_port(wanted: int = 0) -> int:
    """That port of loopback if nothing listens there, and otherwise any that is free."""
    try:
        with socket.create_server(("127.0.0.1", wanted)) as probe:
            return int(probe.getsockname()[1])
    except OSError:
        if not wanted:
            raise
        return free_port()


@contextmanager
def embedded_broker(port: int, host: str = "127.0.0.1") -> Iterator[None]:
    # Imported here, since a live table has no use for the memory that they take.
    import asyncio

    from amqtt.broker import Broker
    from amqtt.errors import BrokerError

    logging.getLogger("amqtt").setLevel(logging.CRITICAL)

    async def start() -> Broker:
        listeners = {"default": {"type": "tcp", "bind": f"[{host}]:{port}" if ":" in host else f"{host}:{port}"}}
        plugins = {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}}
        broker = Broker({"listeners": listeners, "plugins": plugins})
        await broker.start()
        return broker

    async def stop(broker: Broker | None) -> None:
        if broker:
            await asyncio.wait([asyncio.ensure_future(broker.shutdown())], timeout=2)
        rest = asyncio.all_tasks() - {asyncio.current_task()}
        for task in rest:
            task.cancel()
        await asyncio.gather(*rest, return_exceptions=True)

    loop, running = asyncio.new_event_loop(), None
    loop.set_exception_handler(lambda *_: None)  # It reports each client that goes away as an error.
    thread = threading.Thread(target=loop.run_forever, name="broker", daemon=True)
    thread.start()
    try:
        try:
            running = asyncio.run_coroutine_threadsafe(start(), loop).result()
        except BrokerError:
            raise PortBusyError(
                f"The embedded broker cannot listen on port {port}. Stop what is using it, or change mqtt.port."
            ) from None
        yield
    finally:
        asyncio.run_coroutine_threadsafe(stop(running), loop).result(5)
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
