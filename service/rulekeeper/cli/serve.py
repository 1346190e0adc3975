"""`rulekeeper serve`."""

import asyncio
import gc
import signal
import sys
from importlib.metadata import version

import structlog
import typer
import uvloop

from rulekeeper.api.limits.heavy_work import SWITCH_SECONDS
from rulekeeper.api.observability.logs import configure_logging
from rulekeeper.cli.failure import fail
from rulekeeper.cli.flags import takes_settings
from rulekeeper.engine.packs.faults import Fault, PackError
from rulekeeper.engine.registry import Registry
from rulekeeper.engine.secrecy.audit import leaks_of
from rulekeeper.server.lifecycle import RunningServer, serving
from rulekeeper.server.settings import Settings
from rulekeeper.server.sockets import StartupError
from rulekeeper.store.interface import StoreConfigError

log = structlog.get_logger()


@takes_settings
def serve(settings: Settings) -> None:
    """Serve the referee over gRPC and REST.

    Each flag is also a variable: --grpc-port is RULEKEEPER_GRPC_PORT.
    API keys come from RULEKEEPER_API_KEYS or from --api-keys-file.
    """
    on_terminal = settings.log_format == "auto" and sys.stderr.isatty()
    as_json = settings.log_format != "text" and not on_terminal
    configure_logging(settings.log_level, as_json=as_json)
    try:
        notes: list[Fault] = []
        registry = Registry.installed(settings.pack_dir, notes)
        for note in notes:
            log.warning("a pack may have been misread", note=str(note))
        _report_leaks(registry)
        uvloop.run(_serve_until_signalled(settings, registry, as_json))
    except (StartupError, StoreConfigError, PackError) as error:
        fail(error)


def _report_leaks(registry: Registry) -> None:
    for game in registry.games:
        leaks = leaks_of(game, registry.pack(game))
        if leaks.to_players:
            log.warning("a game's views show its secrets, so it cannot be started", game=game.id)
        elif leaks.to_bots:
            log.warning("a game's redeal misses secrets, so its bots play at random", game=game.id)


async def _serve_until_signalled(settings: Settings, registry: Registry, as_json: bool) -> None:
    signalled, signalled_again = asyncio.Event(), asyncio.Event()

    def on_signal() -> None:
        (signalled_again if signalled.is_set() else signalled).set()

    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, on_signal)
    async with serving(settings, registry, skip_drain=signalled_again) as server:
        # What has been loaded by now lives for ever, so the collector need not look at it again.
        gc.freeze()
        # Calls leave few cycles, and each collection walks every open stream and cached table.
        gc.set_threshold(50_000, 20)
        sys.setswitchinterval(SWITCH_SECONDS)
        _announce(server, settings, registry, as_json)
        await signalled.wait()
        log.info("shutting down")
    log.info("stopped")


def _announce(server: RunningServer, settings: Settings, registry: Registry, as_json: bool) -> None:
    credential = '-H "authorization: Bearer $API_KEY" ' if settings.has_keys else ""
    scheme, plaintext = ("https", "") if settings.tls_cert_file else ("http", "-plaintext ")
    metrics_scheme = scheme if settings.metrics_port is None else "http"
    facts = {
        "version": version("rulekeeper"),
        "grpc": str(server.grpc),
        "http": f"{scheme}://{server.http}",
        "metrics": f"{metrics_scheme}://{server.metrics}/metrics",
        "store": server.stores.description,
        "games": ", ".join(game.id for game in registry.games),
        "access": "API keys" if settings.has_keys else "no API keys, so every caller is trusted",
        "try": f"grpcurl {plaintext}{credential}{server.grpc.reachable}"
        " rulekeeper.v1.RulesService/ListGames",
    }
    if as_json:
        log.info("serving", **facts)
        return
    typer.secho(f"Rulekeeper {facts.pop('version')} is serving.", bold=True, err=True)
    for name, value in facts.items():
        typer.echo(f"  {typer.style(name.ljust(8), dim=True)}{value}", err=True)
