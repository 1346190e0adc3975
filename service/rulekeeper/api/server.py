"""One replica: both transports on one event loop, over one store."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import timedelta
from functools import cache
from typing import Any, NamedTuple

import grpc
from grpc_health.v1 import health_pb2_grpc

from rulekeeper.api import health, metrics
from rulekeeper.api.auth import Authenticator
from rulekeeper.api.gateway import Gateway
from rulekeeper.api.grpc_server import grpc_server
from rulekeeper.api.http_server import HttpServer
from rulekeeper.api.listening import Address, StartupError, listen_on
from rulekeeper.api.methods import Method, Servicer, methods_of
from rulekeeper.api.quotas import Quota, Quotas
from rulekeeper.api.rest.app import Page, RestApp
from rulekeeper.api.rest.json_messages import to_json
from rulekeeper.api.rest.openapi import openapi_document
from rulekeeper.api.rest.origins import Origins
from rulekeeper.api.rest.responses import JSON
from rulekeeper.api.rest.routes import routes_of
from rulekeeper.api.servicers.reflection import ReflectionV1, ReflectionV1Alpha
from rulekeeper.api.servicers.reputation import ReputationServicer
from rulekeeper.api.servicers.rules import RulesServicer
from rulekeeper.api.servicers.tables import TableServicer
from rulekeeper.api.servicers.translation import TranslationServicer
from rulekeeper.api.settings import Settings
from rulekeeper.api.tls import Certificate
from rulekeeper.api.web.pages import add_web_texts, web_pages
from rulekeeper.backup.restoring import require_whole
from rulekeeper.engine.bots.pool import BotPool
from rulekeeper.engine.registry import Registry
from rulekeeper.reputation.service import Reputations
from rulekeeper.store.interface import Store, StoreUnavailableError
from rulekeeper.store.redis.store import RedisStore
from rulekeeper.store.redis.url import RedisUrl
from rulekeeper.store.sqlite import SqliteStore
from rulekeeper.store.timeline import WallClock
from rulekeeper.tables.service import Tables
from rulekeeper.translation.service import Translations

_RETIRING_AGE = 0.8
"""The part of its greatest age at which a connection stops taking calls.

That is before any stream on it is ended, so a client never resumes on the same connection.
"""


class Serving(NamedTuple):
    grpc: Address
    http: Address
    metrics: Address
    store: Store
    tables: Tables
    translations: Translations


def open_store(settings: Settings, *, snapshot: bool = False) -> Store:
    """Only the embedded store can give a snapshot. Redis is opened as usual."""
    if settings.redis_url is None:
        return SqliteStore(settings.data_dir, snapshot=snapshot)
    password = settings.redis_password.get_secret_value() if settings.redis_password else None
    url = RedisUrl.parse(settings.redis_url.get_secret_value(), password)
    return RedisStore(url, allow_data_loss=settings.allow_data_loss)


@asynccontextmanager
async def serving(
    settings: Settings,
    registry: Registry,
    now: WallClock | None = None,
    hurry: asyncio.Event | None = None,
) -> AsyncIterator[Serving]:
    """Serve for the length of the block. Then go unready, end streams, and finish the calls.

    Time comes from the store, unless `now` is given. Setting `hurry` cuts the drain delay short.
    """
    async with AsyncExitStack() as stack:
        host = settings.host.strip("[]")
        http_socket = stack.enter_context(
            listen_on(Address(host, settings.http_port), "--http-port")
        )
        metrics_socket = http_socket
        if settings.metrics_port is not None:
            metrics_socket = stack.enter_context(
                listen_on(Address(host, settings.metrics_port), "--metrics-port")
            )
        # gRPC reports a taken port in several lines of its own, so try the port first.
        listen_on(Address(host, settings.grpc_port), "--grpc-port").close()
        certificate = None
        if settings.tls_cert_file and settings.tls_key_file:
            certificate = Certificate(settings.tls_cert_file, settings.tls_key_file)

        store = open_store(settings)
        stack.push_async_callback(store.close)
        now = now or store.now
        with suppress(StoreUnavailableError):
            await require_whole(store)
        reputations = Reputations(store, registry.catalogue)
        idle_ms = settings.table_ttl // timedelta(milliseconds=1)
        bots = BotPool(settings.bot_workers, settings.bot_effort)
        stack.push_async_callback(bots.close)
        tables = Tables(store, registry, reputations, bots, idle_ms, now)
        add_web_texts(registry.catalogue)
        translations = Translations(
            store, registry, now, settings.publish_hour, settings.language_threshold
        )
        metrics.start(game.id for game in registry.games)
        metrics.time_operations(store)
        tables.desk.observers.append(metrics.count_table_move)
        quotas = Quotas(
            Quota(settings.key_rate_limit, settings.key_stream_limit),
            Quota(settings.token_rate_limit, settings.token_stream_limit),
        )
        keys = [key.get_secret_value() for key in settings.api_keys]
        age = settings.max_connection_age.total_seconds() or None
        authenticator = Authenticator(keys, tables, only_local=settings.only_local)
        gateway = Gateway(authenticator, quotas, translations.live.catalogue, now, age)

        stateless: list[Servicer] = [RulesServicer(registry, bots)]
        stored: list[Servicer] = [
            TableServicer(tables, quotas),
            ReputationServicer(reputations, tables),
            TranslationServicer(translations),
        ]
        methods = _with_reflection([*stateless, *stored])
        probes = health.Health(store, _names(stateless), _names(stored))
        await probes.start()
        await translations.start()

        retiring_age = age and age * _RETIRING_AGE
        rpc = grpc_server(gateway, methods, retiring_age)
        health_pb2_grpc.add_HealthServicer_to_server(probes.servicer, rpc)
        grpc_port = _bind(rpc, Address(host, settings.grpc_port), certificate)
        app = _rest_app(settings, registry, gateway, methods, probes)
        web = [HttpServer(app, http_socket, certificate, retiring_age)]
        if metrics_socket is not http_socket:
            app = RestApp(gateway, [], {"/metrics": _metrics_page}, Origins([]))
            web.append(HttpServer(app, metrics_socket))

        async with asyncio.TaskGroup() as tasks:
            chores = [
                tasks.create_task(tables.keep_running()),
                tasks.create_task(translations.keep_running()),
                tasks.create_task(probes.keep_checking()),
                tasks.create_task(metrics.keep_sampling_lag()),
            ]
            if certificate:
                chores.append(tasks.create_task(certificate.keep_renewing()))
            await rpc.start()
            for http in web:
                http.start()
            try:
                http_address = Address(host, http_socket.getsockname()[1])
                metrics_address = Address(host, metrics_socket.getsockname()[1])
                yield Serving(
                    Address(host, grpc_port),
                    http_address,
                    metrics_address,
                    store,
                    tables,
                    translations,
                )
            finally:
                await _shut_down(settings, gateway, probes, rpc, web, hurry or asyncio.Event())
                for chore in chores:
                    chore.cancel()


async def _shut_down(
    settings: Settings,
    gateway: Gateway,
    probes: health.Health,
    rpc: grpc.aio.Server,
    web: list[HttpServer],
    hurry: asyncio.Event,
) -> None:
    await probes.go_unready()
    for http in web:
        http.retire_connections()
    # Load balancers take a moment to notice, and until then they send new connections.
    with suppress(TimeoutError):
        await asyncio.wait_for(hurry.wait(), settings.drain_delay.total_seconds())

    grace = settings.shutdown_grace.total_seconds()
    # The ports close first, so that a client whose stream ends goes elsewhere.
    stopping = [asyncio.create_task(http.stop(grace)) for http in web]
    async with gateway.lull.made():
        stopping.append(asyncio.create_task(rpc.stop(grace)))
    gateway.end_streams()
    probes.servicer.end_watches()
    await asyncio.gather(*stopping)


def _metrics_page() -> Page:
    return Page(200, metrics.CONTENT_TYPE, metrics.exposition())


def _names(servicers: list[Servicer]) -> list[str]:
    return [servicer.service.full_name for servicer in servicers]


def _with_reflection(servicers: list[Servicer]) -> list[Method]:
    standard = (health.SERVICE, ReflectionV1.service, ReflectionV1Alpha.service)
    names = [*_names(servicers), *(service.full_name for service in standard)]
    return methods_of([*servicers, ReflectionV1(names), ReflectionV1Alpha(names)])


def _bind(rpc: grpc.aio.Server, address: Address, certificate: Certificate | None) -> int:
    try:
        if certificate:
            return rpc.add_secure_port(str(address), certificate.grpc_credentials())
        return rpc.add_insecure_port(str(address))
    except RuntimeError:
        raise StartupError(f"cannot listen on {address}: choose another --grpc-port") from None


def _rest_app(
    settings: Settings,
    registry: Registry,
    gateway: Gateway,
    methods: list[Method],
    probes: health.Health,
) -> RestApp:
    routes = routes_of(methods)

    @cache
    def openapi() -> Page:
        files: list[Any] = [game.view_type.DESCRIPTOR.file for game in registry.games]
        return Page(200, JSON, to_json(openapi_document(routes, files)))

    pages: dict[str, Callable[[], Page]] = {
        "/healthz": probes.liveness,
        "/readyz": probes.readiness,
        "/openapi.json": openapi,
        **web_pages(registry.catalogue),
    }
    if settings.metrics_port is None:
        pages["/metrics"] = _metrics_page
    origins = Origins(settings.cors_origins, only_local=settings.only_local)
    return RestApp(gateway, routes, pages, origins)
