"""What the kiosk runs inside cage, with a script in Chromium's place that prints its arguments."""

import socket
import subprocess
import sys

from tests.support.programs import reserved_port
from tests.systemd.units import FOLDER, values


def test_the_browser_starts_only_once_the_page_is_served_and_keeps_no_profile_on_disk(tmp_path):
    *_, installed, page = values("kiosk", "ExecStart")
    assert page == "${PAGE}"
    assert f"systemd/kiosk.py {installed}\n" in (FOLDER / "activate.sh").read_text()
    (tmp_path / "chromium").write_text('#!/bin/sh\necho "$@"\n')
    (tmp_path / "chromium").chmod(0o700)
    page = f"http://127.0.0.1:{(port := reserved_port())}/dealer"
    environment = {"PATH": str(tmp_path), "XDG_RUNTIME_DIR": "/run/user/7"}
    args = [sys.executable, FOLDER / "kiosk.py", page]
    with subprocess.Popen(args, env=environment, stdout=subprocess.PIPE, text=True) as kiosk:
        try:
            assert kiosk.stdout.readline().startswith(f"Waiting for {page}")
            with socket.create_server(("127.0.0.1", port)):
                *flags, opened = kiosk.communicate(timeout=30)[0].split()
        finally:
            kiosk.kill()
    assert opened == page
    assert {"--kiosk", "--incognito", "--user-data-dir=/run/user/7/chromium"} <= set(flags)
