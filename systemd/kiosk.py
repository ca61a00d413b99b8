#!/usr/bin/python3
"""Becomes Chromium, showing one page. The kiosk's unit runs this inside cage."""

import os
import socket
import sys
import time
from urllib.parse import urlsplit


def await_server(page: str) -> None:
    """Chromium would stay on its own error page until somebody pressed Reload."""
    url, told = urlsplit(page), False
    if url.scheme not in ("http", "https"):
        return
    while True:
        try:
            socket.create_connection((url.hostname, url.port or socket.getservbyname(url.scheme)), 5).close()
            return
        except OSError as error:
            if not told:
                print(f"Waiting for {page}: {error}. Check PAGE, and: journalctl -u croupier-display -e", flush=True)
            told = True
            time.sleep(0.5)


def show(page: str) -> None:
    flags = [
        "--ozone-platform=wayland",
        "--kiosk",
        "--incognito",  # No sign-in may be saved.
        # A profile on disk stays locked to the computer's name after a power cut, so a copied disk would show nothing.
        f"--user-data-dir={os.environ['XDG_RUNTIME_DIR']}/chromium",
        "--no-first-run",
        "--noerrdialogs",
        "--disable-pinch",
        "--disable-component-update",  # Updates would be downloaded into that folder, and so into memory.
        "--disable-features=Translate",
        "--autoplay-policy=no-user-gesture-required",
    ]
    os.execvp("chromium", ["chromium", *flags, page])


if __name__ == "__main__":
    await_server(sys.argv[1])
    show(sys.argv[1])
