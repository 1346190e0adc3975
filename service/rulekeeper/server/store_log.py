"""Logs what goes wrong with the store, and when it is put right."""

import structlog

from rulekeeper.store.interface import Fault, StoreStatus

FAULT_SUMMARIES = {
    Fault.UNREACHABLE: "cannot reach the store",
    Fault.UNREPLICATED: "the store cannot replicate changes",
    Fault.READ_ONLY: "the store refuses changes",
    Fault.FULL: "the store is full",
    Fault.UNSAFE: "the store could lose games",
}
NO_NOTIFICATIONS = "the store refuses notifications"
ALLOW_DATA_LOSS = "For throwaway use, pass --allow-data-loss"


class StoreLog:
    """Logs each cause once in an outage, however many checks and calls meet it."""

    def __init__(self, description: str) -> None:
        self._log = structlog.get_logger().bind(store=description)
        self._last = StoreStatus()
        self._causes: set[str] = set()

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
                summary = FAULT_SUMMARIES[error.fault]
                message = f"{summary}; tables are unavailable while we keep trying"
                self._log.warning(message, cause=cause)
        elif self._causes:
            self._causes.clear()
            self._log.info("the store takes changes again")
