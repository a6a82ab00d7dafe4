"""Stopping a statement on MySQL or MariaDB when the next connection may reach another server."""

import contextlib
import struct

import pytest

from support.proxy import Proxy
from support.workloads import SLOW, add_items, add_slow, busy, eventually, policy


class Balancer(Proxy):
    """`number` replaces the session's number in each greeting, as if the session were another server's.
    `refusals` connections are closed at once, as by a replica that is down."""

    number = None
    refusals = 0

    def _serve(self, client):
        if self.refusals > 0:
            self.refusals -= 1
            client.close()
        else:
            super()._serve(client)

    def _pass_replies(self, server, client, asked):
        greeting = bytearray(server.recv(65536))
        if self.number:
            struct.pack_into("<I", greeting, greeting.index(0, 5) + 1, self.number)
        client.sendall(greeting)
        super()._pass_replies(server, client, asked)


@pytest.fixture(params=["mysql", "mariadb"])
def slow(request, new_database):
    """A view that works for a minute or so. Unlike one that sleeps, it does not notice that its client has left."""
    database = new_database(request.param)
    database.resources = add_items(database) | add_slow(database)
    database.execute(
        "CREATE OR REPLACE VIEW slow AS SELECT id FROM items WHERE benchmark(100000000, sha2(name, 256)) = 1"
    )
    return database


def test_a_stranger_with_the_sessions_number_is_left_alone(slow, driver):
    with contextlib.closing(slow.server.connect()) as stranger, Balancer(slow.server) as balancer:
        balancer.number = stranger.thread_id()
        driver.load(policy(balancer.url(slow), slow.resources, limits={"timeout_ms": 60_000}), check=True)
        assert driver.run(SLOW, cancel_after_ms=300)["error"] == "cancelled"
        assert eventually(lambda: not busy(slow))
        with stranger.cursor() as cursor:
            cursor.execute("SELECT connection_id()")
            assert cursor.fetchone() == (balancer.number,)


def test_the_kill_is_tried_again_until_it_reaches_the_server(slow, driver):
    with Balancer(slow.server) as balancer:
        driver.load(policy(balancer.url(slow), slow.resources, limits={"timeout_ms": 60_000}), check=True)
        balancer.refusals = 2
        assert driver.run(SLOW, cancel_after_ms=300)["error"] == "cancelled"
        assert balancer.refusals == 0 and eventually(lambda: not busy(slow))
