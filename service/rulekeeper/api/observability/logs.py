"""Sets up logging: one JSON object a line, or coloured text on a terminal."""

import json
import logging
import sys
from datetime import UTC, datetime
from typing import Any, TextIO

import structlog
from pydantic_core import to_json
from structlog.typing import EventDict, Processor


def _as_json_line(logger: Any, level: str, entry: EventDict) -> str:
    """Every call is logged, and structlog's own chain for this would be a tenth of its cost."""
    entry["level"] = "error" if level == "exception" else level
    entry["time"] = datetime.now(UTC)
    if "exc_info" in entry:
        entry = structlog.processors.format_exc_info(logger, level, entry)
    try:
        return to_json(entry, ensure_ascii=True, fallback=repr).decode()
    except ValueError:  # text that is not valid Unicode
        return json.dumps(entry, default=str)


def configure_logging(level: str, *, as_json: bool, stream: TextIO = sys.stderr) -> None:
    processors: list[Processor] = [_as_json_line]
    if not as_json:
        processors = [
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper("%H:%M:%S", utc=False),
            # The default traceback shows local variables, and those hold states and tokens.
            structlog.dev.ConsoleRenderer(
                colors=stream.isatty(),
                sort_keys=False,
                pad_event_to=8,
                exception_formatter=structlog.dev.plain_traceback,
            ),
        ]
    structlog.configure(
        processors=processors,
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(stream),
        cache_logger_on_first_use=True,
    )

    libraries = logging.StreamHandler(stream)
    libraries.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, *processors]
        )
    )
    libraries.addFilter(_is_not_a_hang_up)
    logging.basicConfig(handlers=[libraries], level=logging.WARNING, force=True)
    # An outage is reported once by the store monitor, not at every attempt by redis-py.
    logging.getLogger("redis").setLevel(logging.CRITICAL)


def _is_not_a_hang_up(record: logging.LogRecord) -> bool:
    """gRPC logs an error and a traceback whenever a caller leaves before its reply is sent."""
    return not (record.name.startswith("grpc") and str(record.msg).startswith("ExecuteBatchError"))
