"""A TCP proxy on loopback that makes a healthy server hang, break off or crawl."""

import contextlib
import socket
import struct
import threading
import time

# Each strikes in the body of an HTTP reply of 300 bytes or more.
FAULTS = {"reset": {"cut_after": 200}, "slow": {"chunk": 1, "pause": 0.05}, "hanging": {"hanging": True}}


class Proxy:
    """The attributes may change at any time, and apply to open connections too.

    hanging      nothing passes in either direction; new connections are accepted and never answered
    cut_after    once a reply has passed so many bytes, its connection ends: by a reset, or else in good order
    chunk, pause replies pass so many bytes at a time, with so many seconds between
    requests     all the bytes that clients have sent
    replies      all the bytes that the server has sent
    turns        how many round trips there have been
    """

    def __init__(self, server, host="127.0.0.1"):
        self.hanging = False
        self.cut_after = None
        self.reset = True
        self.chunk, self.pause = 65536, 0
        self.requests, self.replies = bytearray(), bytearray()
        self.turns = 0
        self._target = (server.host, server.port)
        self._listener = socket.create_server((host, 0))
        self.host, self.port = self._listener.getsockname()
        self._sockets = []
        threading.Thread(target=self._accept, daemon=True).start()

    def url(self, database, options=""):
        return database.server.url(database.name, host=self.host, port=self.port, options=options)

    @contextlib.contextmanager
    def failing(self, **attributes):
        """Sets these for a while. What was held up meanwhile is lost with its connection."""
        before = {name: getattr(self, name) for name in attributes}
        vars(self).update(attributes)
        try:
            yield
        finally:
            self.drop_connections()
            vars(self).update(before)

    def drop_connections(self):
        while self._sockets:
            _shut(self._sockets.pop())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        _shut(self._listener)
        self._listener.close()
        self.drop_connections()
        self.hanging = False

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=(self._listener.accept()[0],), daemon=True).start()

    def _serve(self, client):
        with contextlib.suppress(OSError), client, socket.create_connection(self._target) as server:
            for each in (client, server):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._sockets.append(each)
            asked = threading.Event()
            requests = threading.Thread(target=self._pass_requests, args=(client, server, asked), daemon=True)
            requests.start()
            try:
                self._pass_replies(server, client, asked)
            finally:
                # Only the reading half, which wakes the other thread and tells the client nothing yet.
                _shut(client, socket.SHUT_RD)
                requests.join()

    def _pass_requests(self, client, server, asked):
        with contextlib.suppress(OSError):
            while data := self._receive(client, 65536):
                self.requests += data
                asked.set()
                server.sendall(data)
        _shut(server)

    def _pass_replies(self, server, client, asked):
        passed = 0
        while data := self._receive(server, 65536):
            self.replies += data
            while data:
                if asked.is_set():
                    asked.clear()
                    passed = 0
                    self.turns += 1
                piece, data = data[: self.chunk], data[self.chunk :]
                if self.cut_after is not None and passed + len(piece) > self.cut_after:
                    client.sendall(piece[: max(0, self.cut_after - passed)])
                    if self.reset:
                        client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                    return
                client.sendall(piece)
                passed += len(piece)
                time.sleep(self.pause)

    def _receive(self, source, size):
        data = source.recv(size)
        while self.hanging:
            time.sleep(0.01)
        return data


def _shut(connection, how=socket.SHUT_RDWR):
    with contextlib.suppress(OSError):
        connection.shutdown(how)
