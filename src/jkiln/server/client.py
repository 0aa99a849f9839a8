"""Sends one request to the server, starting or replacing it if need be. The launcher uses this on every call."""

import _socket
import os
import sys

from jkiln.server import address, wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

MOST_RESTARTS = 20  # callers with different JDKs can take turns at replacing each other's server
CANCEL_WAIT_SECONDS = 2
DYING_SECONDS = 0.2  # a killed server's listener can outlast its connections


def run_command(
    arguments: list[str], environ: dict[str, str], directory: str
) -> "int | tuple[list[str], dict[str, str], str] | None":
    """An exit code, a program to become, or None if there can be no server."""
    answer = call(wire.COMMAND, [os.fsencode(word) for word in arguments], environ, directory)
    if answer is None or isinstance(answer, int):
        return answer
    argv, variables, folder = answer
    decoded = {os.fsdecode(name): os.fsdecode(value) for name, value in variables.items()}
    return [os.fsdecode(word) for word in argv], decoded, os.fsdecode(folder)


def call(kind: int, payload: object, environ: "Mapping[str, str]", directory: str) -> "Any":
    """The server's answer, or None if the work must be done in place."""
    if not hasattr(_socket, "AF_UNIX") or sys.platform == "win32":
        return None
    path = address.socket_path(environ, directory)
    variables = {os.fsencode(name): os.fsencode(value) for name, value in environ.items()}
    request = wire.encode((kind, os.fsencode(directory), variables, payload))
    deaths = 0
    for _ in range(MOST_RESTARTS):
        connection = connect(path)
        if connection is None:
            from jkiln.server.spawn import start_and_connect

            connection = start_and_connect(path)
        if connection is None:
            break
        answer = exchange(connection, request, with_streams=kind == wire.COMMAND)
        if answer is None:
            deaths += 1
            if deaths == 2:
                break
            import time

            time.sleep(DYING_SECONDS)
        elif answer[0] == wire.DONE:
            return answer[1]
    return None


def connect(path: str) -> "_socket.socket | None":
    if not address.is_private(os.path.dirname(path)):
        return None
    connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
    try:
        connection.connect(path)
    except OSError:
        connection.close()
        return None
    return connection


def exchange(
    connection: "_socket.socket", request: bytes, with_streams: bool = False
) -> "tuple[Any, ...] | None":
    """Closes the connection. None means that the server died."""
    try:
        rights = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, _streams())] if with_streams else []
        sent = connection.sendmsg([request], rights)
        if sent < len(request):
            connection.sendall(request[sent:])
        return wire.receive(connection)
    except ConnectionError:
        return None
    except KeyboardInterrupt:
        _cancel(connection)
        raise
    finally:
        connection.close()


def _streams() -> bytes:
    streams = (sys.stdin, sys.stdout, sys.stderr)  # each is None if the caller closed it
    numbers = (os.open(os.devnull, os.O_RDWR) if s is None else s.fileno() for s in streams)
    return b"".join(number.to_bytes(4, sys.byteorder) for number in numbers)


def _cancel(connection: "_socket.socket") -> None:
    """Waits a moment, so that nothing is printed or published after the shell's prompt is back."""
    try:
        connection.shutdown(_socket.SHUT_WR)
        connection.settimeout(CANCEL_WAIT_SECONDS)
        connection.recv(1)
    except OSError:
        return
