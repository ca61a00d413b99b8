"""Starts `croupier` for a test without importing it all again, which takes over a second.

A server process imports each of the programs once, and forks for each start. The fork is a process of its own
that runs the real `main`, takes real signals and exits in the usual way. Each fork's parent is a small watcher, which
tells the test the pid and then the exit status. Ordinary starts are still tested, in tests/cli and by every restart.
"""

import json
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress

_MOST_BYTES = 1024 * 1024
_server = None


@contextmanager
def allowed():
    """Outside this, as in a benchmark, every start is an ordinary one."""
    global _server
    with _Server() as _server:
        try:
            yield
        finally:
            _server = None


def start(command, *, stdin=None, stdout=None, stderr=None, is_restart=False, **popen):
    """Like `Popen`, for a command that begins with `CROUPIER`. Each stream is an open file, or None to inherit it.

    Forks share one seed for their hashes, and a restart must work with another. So a restart is an ordinary start.
    """
    if is_restart or popen or not _server:
        return subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=stderr, **popen)
    streams = [number if file is None else file.fileno() for number, file in enumerate((stdin, stdout, stderr))]
    return _server.fork(list(map(str, command)), streams)


def run(command, *, check=False, text=False, timeout=120):
    """Like `subprocess.run` with `capture_output`."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        process = start(command, stdout=out, stderr=err)
        try:
            status = process.wait(timeout)
        finally:
            process.kill()
        said = [os.pread(file.fileno(), os.fstat(file.fileno()).st_size, 0) for file in (out, err)]
    assert not (check and status), said[1].decode()
    return subprocess.CompletedProcess(command, status, *(each.decode() if text else each for each in said))


class _Forked:
    """It has the parts of `Popen` that tests use."""

    def __init__(self, command, watcher):
        self.args, self.returncode, self._watcher = command, None, watcher
        self.pid = int(watcher.recv(32))

    def wait(self, timeout=None):
        if self.returncode is None:
            if not select.select([self._watcher], [], [], timeout)[0]:
                raise subprocess.TimeoutExpired(self.args, timeout)
            with self._watcher:
                self.returncode = int(self._watcher.recv(32))
        return self.returncode

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            self.wait(0)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


class _Server(ExitStack):
    _requests = None

    def fork(self, command, streams):
        if not self._requests:
            self._start()
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            request = json.dumps([command, dict(os.environ), os.getcwd()]).encode()  # noqa: PTH109
            socket.send_fds(self._requests, [request], [*streams, theirs.fileno()])
        return _Forked(command, ours)

    def _start(self):
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            # Python notes at its start whether a stream can seek, so the server's must be of the kind that cannot.
            command = [sys.executable, "-P", __file__]
            self.enter_context(subprocess.Popen(command, stdin=theirs, stdout=subprocess.PIPE))
        self.enter_context(self._requests)


def _serve():
    """Returns only in a fork, which is then ready to run `main`. The server ends when the tests close its socket."""
    with socket.socket(fileno=os.dup(0)) as requests:
        while True:
            request, descriptors, _, _ = socket.recv_fds(requests, _MOST_BYTES, 4)
            if not request:
                os._exit(0)
            if not os.fork():
                break
            for descriptor in descriptors:
                os.close(descriptor)
            with suppress(ChildProcessError):
                while os.waitpid(-1, os.WNOHANG)[0]:  # This reaps the watchers that have ended.
                    pass
    *streams, test = descriptors
    if pid := os.fork():
        _watch(pid, streams, test)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    for descriptor in descriptors:
        os.close(descriptor)
    sys.argv, environment, folder = json.loads(request)
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)


def _watch(pid, streams, test):
    try:
        for stream in streams:
            os.close(stream)
        os.write(test, b"%d" % pid)
        os.write(test, b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    finally:
        os._exit(0)


if __name__ == "__main__":
    import gc

    import croupier.cli.auditing
    import croupier.cli.run
    import croupier.daemon.daemon
    import croupier.display.gateway
    import croupier.doctor.checkup
    import croupier.floor.written_floor
    import croupier.pit.service

    gc.freeze()  # A collection in each fork would otherwise copy every page.
    _serve()
    sys.exit(croupier.cli.main())
