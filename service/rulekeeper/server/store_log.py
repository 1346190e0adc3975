"""Logs what goes wrong with a store, and when it is put right."""

from typing import Literal

import structlog

from rulekeeper.store.interface import Fault, StoreStatus

_FAULT_SUMMARIES = {
    Fault.UNREACHABLE: "cannot reach the {}",
    Fault.UNREPLICATED: "the {} cannot replicate changes",
    Fault.READ_ONLY: "the {} refuses changes",
    Fault.FULL: "the {} is full",
    Fault.UNSAFE: "the {} could lose games",
    Fault.UNUSABLE: "the {} cannot be used",
}
_UNAVAILABLE = {"store": "tables", "database": "old games, profiles and translations"}
NO_NOTIFICATIONS = "the store refuses notifications"
ALLOW_DATA_LOSS = "For throwaway use, pass --allow-data-loss"


class StoreLog:
    """Logs each cause once in an outage, however many checks and calls meet it."""

    def __init__(self, description: str, noun: Literal["store", "database"]) -> None:
        self._noun = noun
        self._log = structlog.get_logger().bind(store=description)
        self._last = StoreStatus()
        self._causes: set[str] = set()

    @property
    def trouble(self) -> str:
        """What was wrong at the last check, in a few words."""
        error = self._last.error
        if error and error.fault is Fault.UNREACHABLE:
            return f"the {self._noun} is down"
        if error:
            return _FAULT_SUMMARIES[error.fault].format(self._noun)
        return self._last.notification_error and NO_NOTIFICATIONS

    def note(self, status: StoreStatus) -> None:
        last, self._last = self._last, status
        self._note_error(status)
        for risk in status.risks:
            if risk not in last.risks:
                self._log.warning(risk)
        if status.notification_error and not last.notification_error:
            message = f"{NO_NOTIFICATIONS}, so watchers may hear of a move two seconds late"
            self._log.warning(message, cause=status.notification_error)
        if status.replicas_left_out > last.replicas_left_out:
            message = "going on without a replica of the store, which must not be promoted"
            self._log.warning(message, replicas_left_out=status.replicas_left_out)
        elif last.replicas_left_out and not status.replicas_left_out:
            self._log.info("no replica of the store is left out any more")

    def _note_error(self, status: StoreStatus) -> None:
        if error := status.error:
            cause = f"{error}. {ALLOW_DATA_LOSS}" if error.fault is Fault.UNSAFE else str(error)
            if cause not in self._causes:
                self._causes.add(cause)
                summary = _FAULT_SUMMARIES[error.fault].format(self._noun)
                message = (
                    f"{summary}; {_UNAVAILABLE[self._noun]} are unavailable while we keep trying"
                )
                self._log.warning(message, cause=cause)
        elif self._causes:
            self._causes.clear()
            self._log.info(f"the {self._noun} takes changes again")
