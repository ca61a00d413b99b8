import socket

import pytest


@pytest.fixture
def notify():
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sock:
        sock.bind("")  # the kernel picks an abstract name
        sock.settimeout(30)
        yield sock
