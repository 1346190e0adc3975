"""A TCP proxy on loopback that injects network faults."""

import random
import socket
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Self


class Relay:
    """With several targets it is a load balancer: each connection goes to any that listens."""

    def __init__(self, *targets: str) -> None:
        self.targets: Sequence[str] = targets
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.connections = 0
        self._sockets: set[socket.socket] = set()
        self._silent: set[socket.socket] = set()
        self._fatal_reply: bytes | None = None

    def __enter__(self) -> Self:
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        for each in (self._listener, *self._sockets):
            _hang_up(each)
            each.close()

    def cut(self) -> None:
        """Hang up on the open connections. New ones work."""
        for each in tuple(self._sockets):
            _hang_up(each)

    def go_silent(self) -> None:
        """The open connections stay open and carry nothing more. New ones work."""
        self._silent.update(tuple(self._sockets))

    def lose_reply(self, containing: bytes) -> None:
        """Hang up once, in place of passing on a reply with these bytes."""
        self._fatal_reply = containing

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                if not (server := self._connect()):
                    client.close()
                    continue
                self.connections += 1
                self._sockets |= {client, server}
                threading.Thread(target=self._serve, args=(client, server), daemon=True).start()

    def _serve(self, client: socket.socket, server: socket.socket) -> None:
        """Forward both ways and then close the sockets, of which a long run uses thousands."""
        for each in (client, server):
            with suppress(OSError):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        replies = threading.Thread(target=self._forward, args=(server, client, True), daemon=True)
        replies.start()
        self._forward(client, server, False)
        replies.join()
        if client not in self._silent:
            self._sockets -= {client, server}
            client.close()
            server.close()

    def _connect(self) -> socket.socket | None:
        for target in random.sample(self.targets, len(self.targets)):
            host, _, port = target.rpartition(":")
            with suppress(OSError):
                return socket.create_connection((host, int(port)))
        return None

    def _forward(self, source: socket.socket, sink: socket.socket, is_reply: bool) -> None:
        with suppress(OSError):
            while data := source.recv(65536):
                if is_reply and self._fatal_reply and self._fatal_reply in data:
                    self._fatal_reply = None
                    break
                if source not in self._silent:
                    sink.sendall(data)
        if source not in self._silent:
            _hang_up(source)
            _hang_up(sink)


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
