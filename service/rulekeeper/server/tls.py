"""The certificate that both ports present, kept in step with its files."""

import asyncio
import ssl
from pathlib import Path
from typing import NamedTuple, NoReturn

import grpc
import structlog

from rulekeeper.server.sockets import StartupError

log = structlog.get_logger()

_CHECK_SECONDS = 1.0


class _Loaded(NamedTuple):
    pems: tuple[bytes, bytes]
    for_grpc: grpc.ServerCertificateConfiguration
    for_http: ssl.SSLContext


class Certificate:
    """A renewed certificate serves new connections. A broken one is reported and not used."""

    def __init__(self, cert_file: Path, key_file: Path) -> None:
        self._cert_file = cert_file
        self._key_file = key_file
        self._loaded = self._load(self._read())
        self._given_to_grpc = self._loaded

    def grpc_credentials(self) -> grpc.ServerCredentials:
        # The stubs leave out the documented None, which means "no change".
        return grpc.dynamic_ssl_server_credentials(self._loaded.for_grpc, self._news_for_grpc)  # type: ignore[arg-type]

    def http_context(self) -> ssl.SSLContext:
        def use_latest(connection: ssl.SSLObject | ssl.SSLSocket, *_: object) -> None:
            connection.context = self._loaded.for_http

        context = self._loaded.for_http
        # OpenSSL calls this in every handshake, whether or not the client names a server.
        context.sni_callback = use_latest
        return context

    async def reload_on_change(self) -> None:
        reported = ""
        while True:
            await asyncio.sleep(_CHECK_SECONDS)
            try:
                if (pems := self._read()) != self._loaded.pems:
                    self._loaded = self._load(pems)
                    log.info("serving a new TLS certificate", file=str(self._cert_file))
                reported = ""
            except StartupError as error:
                if str(error) != reported:
                    reported = str(error)
                    log.warning("keeping the old TLS certificate", cause=reported)

    def _news_for_grpc(self) -> grpc.ServerCertificateConfiguration | None:
        """gRPC asks from its own threads, before each handshake."""
        known, self._given_to_grpc = self._given_to_grpc, (latest := self._loaded)
        return None if latest is known else latest.for_grpc

    def _read(self) -> tuple[bytes, bytes]:
        try:
            return self._cert_file.read_bytes(), self._key_file.read_bytes()
        except OSError as error:
            raise StartupError(f"cannot read {error.filename} for TLS: {error.strerror}") from None

    def _load(self, pems: tuple[bytes, bytes]) -> _Loaded:
        chain, key = pems
        if b"CERTIFICATE-----" not in chain:
            raise StartupError(f"--tls-cert-file: {self._cert_file} holds no PEM certificate")
        if b"PRIVATE KEY-----" not in key:
            raise StartupError(f"--tls-key-file: {self._key_file} holds no PEM private key")
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(self._cert_file, self._key_file, self._refuse_passphrase)
        except OSError as error:
            reason = getattr(error, "reason", None) or "DAMAGED_PEM"
            fault = reason.lower().replace("_", " ")
            if reason in ("KEY_VALUES_MISMATCH", "NO_CERTIFICATE_ASSIGNED"):
                fault = "the key does not belong to the first certificate"
            raise StartupError(
                f"cannot use {self._cert_file} and {self._key_file} for TLS: {fault}"
            ) from None
        # OpenSSL skips the byte order mark that Windows editors add, but gRPC does not.
        chain, key = (pem.removeprefix(b"\xef\xbb\xbf") for pem in pems)
        return _Loaded(pems, grpc.ssl_server_certificate_configuration([(key, chain)]), context)

    def _refuse_passphrase(self) -> NoReturn:
        raise StartupError(f"--tls-key-file: {self._key_file} has a passphrase; remove it")
