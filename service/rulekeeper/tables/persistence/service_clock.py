"""Service time, which game clocks run on: the store's time, less every outage."""

from rulekeeper.storage.v1.tables_pb2 import Pulse
from rulekeeper.store.interface import Key, Store, Transaction, WallClock

BEAT_MS = 400
MIN_OUTAGE_MS = 2000

_PULSE = "pulse"


def heartbeat_key(shard: int) -> Key:
    return Key(shard, _PULSE)


class ServiceClock:
    """Measures outages as gaps in a heartbeat that the replicas write between them.

    It can be written only while some replica is up and its shard of the store takes changes, so
    a gap covers either kind of failure. Each shard has its own, since one node of a cluster can
    fail alone. The scheduler keeps it beating wherever a clock is running.

    A failover to a machine whose clock differs also shows as a gap, forwards or backwards, and
    so costs nobody time.
    """

    def __init__(self, store: Store, now: WallClock) -> None:
        self._store = store
        self._now = now
        self._pulses: dict[int, Pulse] = {}
        self._resume_times: dict[int, int] = {}
        """When each shard's last outage ended, as near as this replica saw."""

    async def now(self, shard: int, *, beat: bool = False) -> int:
        """Without `beat` this writes nothing, and during an outage it stands still."""
        pulse = self._pulses.get(shard)
        # No outage can have been recorded so soon after a beat, so the copy here is still right.
        if pulse is None or abs(self._now() - pulse.beat_time) >= MIN_OUTAGE_MS // 2:
            pulse = await self.beat(shard) if beat else (await self._read(shard))[0]
        now = self._now()
        return now - _outage_ms(pulse, now)

    def ms_since(self, shard: int, time: int) -> int:
        """The time that has passed since a recent time, or since an outage that followed it."""
        return max(0, self._now() - max(time, self._resume_times.get(shard, 0)))

    async def if_never_paused(self, shard: int) -> int:
        """What the service time would be without the outage that is going on."""
        pulse, _ = await self._read(shard)
        return self._now() - pulse.outage_ms

    async def beat(self, shard: int) -> Pulse:
        key = heartbeat_key(shard)
        while True:
            pulse, stored = await self._read(shard)
            now = self._now()
            if -MIN_OUTAGE_MS <= now - pulse.beat_time < BEAT_MS:
                return pulse
            pulse = Pulse(beat_time=now, outage_ms=_outage_ms(pulse, now))
            transaction = Transaction(shard)
            transaction.expect(key, _PULSE, stored)
            transaction.put(key, _PULSE, pulse.SerializeToString())
            if await self._store.commit(transaction):
                return self._keep(shard, pulse)

    async def _read(self, shard: int) -> tuple[Pulse, bytes | None]:
        [stored] = await self._store.read(heartbeat_key(shard), _PULSE)
        return self._keep(shard, Pulse.FromString(stored or b"")), stored

    def _keep(self, shard: int, pulse: Pulse) -> Pulse:
        if pulse.outage_ms != self._pulses.get(shard, pulse).outage_ms:
            self._resume_times[shard] = pulse.beat_time
        self._pulses[shard] = pulse
        return pulse


def _outage_ms(pulse: Pulse, now: int) -> int:
    """The total of all outages, with the time since the last beat if that is one too."""
    gap = now - pulse.beat_time
    return pulse.outage_ms + (gap if pulse.beat_time and abs(gap) > MIN_OUTAGE_MS else 0)
