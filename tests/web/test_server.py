"""The guards of every served page, and its sockets' bounds."""

import asyncio

import aiohttp
import pytest
from aiohttp import web

from croupier.web.peers import MAX_MESSAGE_BYTES, Peers
from croupier.web.server import is_local, listening, make_app


def with_server(test, **bounds):
    async def run():
        app = make_app(["Table.Example"])
        peers = Peers(app, **bounds)

        async def echo(_peer, message):
            return message

        async def socket(request):
            return await peers.serve(request, lambda peer: peer.send({"type": "hello"}), echo)

        async def local(request):
            return web.json_response(is_local(request))

        app.router.add_get("/ws", socket)
        app.router.add_get("/local", local)
        async with asyncio.timeout(60), listening(app) as url, aiohttp.ClientSession(url) as session:
            await test(session, peers)

    asyncio.run(run())


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "evil.example"}, 421),
        ({"Host": "127.0.0.1.evil.example"}, 421),
        ({"Host": "[broken"}, 421),
        ({"Origin": "http://evil.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
    ],
)
def test_a_socket_refuses_other_origins_and_unknown_hosts(headers, status):
    async def test(session, peers):
        with pytest.raises(aiohttp.WSServerHandshakeError) as refused:
            await session.ws_connect("/ws", headers=headers)
        assert (refused.value.status, peers.all) == (status, set())

    with_server(test)


@pytest.mark.parametrize(
    ("headers", "local"),
    [
        ({}, True),
        ({"Host": "localhost:80", "Origin": "http://localhost:80"}, True),
        ({"Host": "table.example", "Origin": "https://table.example"}, False),
        ({"X-Forwarded-For": "192.0.2.1"}, False),
    ],
)
def test_only_a_direct_request_to_a_loopback_name_is_local(headers, local):
    async def test(session, _peers):
        assert await (await session.get("/local", headers=headers)).json() is local

    with_server(test)


def test_every_response_carries_the_policy_and_only_listed_files_are_served():
    async def test(session, _peers):
        for path, status in (("/web/dom.js", 200), ("/web/..%2Fserver.py", 404), ("/web/", 404)):
            response = await session.get(path)
            policy = response.headers["Content-Security-Policy"]
            assert (response.status, policy.startswith("default-src 'none'"), "unsafe" in policy) == (
                status,
                True,
                False,
            )

    with_server(test)


@pytest.mark.parametrize(
    ("text", "code"),
    [("x" * (MAX_MESSAGE_BYTES + 1), 1009), ("[" * 4000, 1008), ("[]", 1008), ('{"ask":"1"}', 1008)],
    ids=["large", "nested", "list", "no number"],
)
def test_a_bad_message_closes_its_socket_alone(text, code):
    async def test(session, _peers):
        good, bad = await session.ws_connect("/ws"), await session.ws_connect("/ws")
        await bad.send_str(text)
        while (frame := await bad.receive()).type is aiohttp.WSMsgType.TEXT:
            pass
        assert frame.data == code
        await good.send_json({"ask": 7, "a": 1})
        while (message := await good.receive_json())["type"] != "answer":
            pass
        assert message == {"type": "answer", "ask": 7, "answer": {"a": 1}}

    with_server(test)


def test_a_page_that_does_not_read_is_dropped_and_holds_up_no_other():
    async def test(session, peers):
        stalled, reader = await session.ws_connect("/ws"), await session.ws_connect("/ws")
        await reader.receive_json()
        assert len(peers.all) == 2
        number = 0
        while len(peers.all) == 2:
            number += 1
            peers.send({"type": "state", "number": number, "padding": "x" * 50_000})
            while (message := await reader.receive_json())["type"] == "beat":
                pass
            assert message["number"] == number
        assert (await reader.receive_json())["type"] == "beat"
        await stalled.close()

    with_server(test)


def test_the_number_of_pages_is_bounded():
    async def test(session, _peers):
        first = await session.ws_connect("/ws")
        await first.receive_json()
        with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
            await session.ws_connect("/ws")

    with_server(test, max_peers=1)
