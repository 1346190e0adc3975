"""A TCP relay on loopback that fails as networks do."""

import random
import socket
import threading
from contextlib import suppress


class Relay:
    """Given several targets, it balances: each connection goes to any one that is listening."""

    def __init__(self, *targets):
        self.targets = targets
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.connections = 0
        self._sockets, self._silent = set(), set()
        self._fatal_reply = None

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        for each in (self._listener, *self._sockets):
            _hang_up(each)
            each.close()

    def cut(self):
        """Hang up on the open connections. New ones work."""
        for each in tuple(self._sockets):
            _hang_up(each)

    def go_silent(self):
        """The open connections stay open and carry nothing more. New ones work."""
        self._silent.update(tuple(self._sockets))

    def lose_reply(self, containing):
        """Hang up once, in place of passing on a reply with these bytes."""
        self._fatal_reply = containing

    def _accept(self):
        with suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                if not (server := self._connect()):
                    client.close()
                    continue
                self.connections += 1
                self._sockets |= {client, server}
                threading.Thread(target=self._join, args=(client, server), daemon=True).start()

    def _join(self, client, server):
        """Carry both ways and then let go of the sockets, of which a long run uses thousands."""
        for each in (client, server):
            with suppress(OSError):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        replies = threading.Thread(target=self._carry, args=(server, client, True), daemon=True)
        replies.start()
        self._carry(client, server, False)
        replies.join()
        if client not in self._silent:
            self._sockets -= {client, server}
            client.close()
            server.close()

    def _connect(self):
        for target in random.sample(self.targets, len(self.targets)):
            host, _, port = target.rpartition(":")
            with suppress(OSError):
                return socket.create_connection((host, int(port)))
        return None

    def _carry(self, source, sink, is_reply):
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


def _hang_up(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
