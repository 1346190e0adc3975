import socket

import pytest

from harness.programs import free_port


def test_a_port_is_not_given_out_twice_or_picked_by_the_system():
    ports = [free_port() for _ in range(100)]
    assert len(set(ports)) == 100
    assert max(ports) < 32768  # where Linux starts to pick, and other systems start higher


def test_a_port_is_reserved_against_other_processes_and_free_for_its_server():
    address = ("127.0.0.1", free_port())
    with socket.socket(type=socket.SOCK_DGRAM) as rival, pytest.raises(OSError, match="in use"):
        rival.bind(address)
    socket.create_server(address).close()
