import ssl

import grpc
import httpx
import pytest
import trustme
from cryptography.hazmat.primitives import serialization

from harness.programs import wait_for
from rulekeeper.server.settings import Settings
from rulekeeper.server.sockets import StartupError
from rulekeeper.server.tls import Certificate
from tests.support.observing import complaints, get, logged
from tests.support.replicas import Replica
from tests.support.site import open_site


def issue(folder):
    """Write a certificate and its key, and return the new authority that signed it."""
    authority = trustme.CA()
    leaf = authority.issue_cert("127.0.0.1")
    leaf.cert_chain_pems[0].write_to_path(folder / "tls.crt")
    leaf.private_key_pem.write_to_path(folder / "tls.key")
    return authority


def files_in(folder):
    return {"tls_cert_file": folder / "tls.crt", "tls_key_file": folder / "tls.key"}


def ports_trusted_under(authority, replica):
    trusted = set()
    roots = authority.cert_pem.bytes()
    with grpc.secure_channel(replica.grpc, grpc.ssl_channel_credentials(roots)) as channel:
        try:
            channel.unary_unary("/rulekeeper.v1.RulesService/ListGames")(b"")
            trusted.add("grpc")
        except grpc.RpcError:
            pass
    try:
        context = ssl.create_default_context(cadata=roots.decode())
        get(f"{replica.http}/readyz", verify=context).raise_for_status()
        trusted.add("http")
    except httpx.ConnectError:
        pass
    return trusted


def test_both_ports_speak_tls_and_take_up_a_renewed_certificate(tmp_path):
    first = issue(tmp_path)
    with Replica(tmp_path, **files_in(tmp_path)) as replica:
        assert ports_trusted_under(first, replica) == {"grpc", "http"}
        with pytest.raises(httpx.TransportError):
            get(replica.http.replace("https", "http"))

        (tmp_path / "tls.key").write_text("half written")
        wait_for(lambda: logged(replica, "keeping the old TLS certificate"), "a warning")
        assert ports_trusted_under(first, replica) == {"grpc", "http"}

        second = issue(tmp_path)
        wait_for(lambda: logged(replica, "serving a new TLS certificate"), "the renewal")
        assert ports_trusted_under(second, replica) == {"grpc", "http"}
        assert ports_trusted_under(first, replica) == set()


def test_an_idle_tls_connection_does_not_hold_up_the_exit(tmp_path):
    issue(tmp_path)
    with (
        Replica(tmp_path, shutdown_grace="1h", **files_in(tmp_path)) as replica,
        httpx.Client(verify=False, trust_env=False) as idle,
    ):
        idle.get(f"{replica.http}/healthz")
        replica.process.terminate()
        assert replica.process.wait(25) == 0
        assert complaints(replica) == []


async def test_files_saved_on_windows_are_read(tmp_path):
    roots = issue(tmp_path).cert_pem.bytes()
    for file in files_in(tmp_path).values():
        file.write_text(file.read_text(), encoding="utf-8-sig", newline="\r\n")

    credentials = grpc.ssl_channel_credentials(roots)
    async with (
        open_site(data_dir=tmp_path, **files_in(tmp_path)) as site,
        grpc.aio.secure_channel(str(site.server.grpc), credentials) as channel,
    ):
        assert await channel.unary_unary("/grpc.health.v1.Health/Check")(b"")


def locked(pem):
    return serialization.load_pem_private_key(pem, None).private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.PKCS8,
        serialization.BestAvailableEncryption(b"a passphrase"),
    )


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("tls.crt", lambda _: b"\x30\x82", "holds no PEM certificate"),
        ("tls.crt", lambda pem: pem[:200], "damaged pem"),
        ("tls.key", lambda _: b"", "holds no PEM private key"),
        ("tls.key", lambda _: trustme.CA().private_key_pem.bytes(), "does not belong"),
        ("tls.key", locked, "has a passphrase"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(tmp_path, name, spoil, message):
    issue(tmp_path)
    (tmp_path / name).write_bytes(spoil((tmp_path / name).read_bytes()))
    with pytest.raises(StartupError, match=message):
        Certificate(*files_in(tmp_path).values())


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(StartupError, match=r"cannot read .*tls\.crt"):
        Certificate(*files_in(tmp_path).values())
    with pytest.raises(ValueError, match="needs both"):
        Settings(tls_cert_file=tmp_path / "tls.crt")
