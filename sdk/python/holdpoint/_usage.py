import threading
from collections import Counter, defaultdict

from ._api import RunApi
from ._errors import HoldpointError
from ._transport import segment
from ._types import Json

MAX_MODEL_NAME = 200


class UsageTally:
    """The server takes an attempt's totals, so that a request can be repeated. This keeps them."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._totals: dict[tuple[str, int], dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        self._server_takes_usage: bool | None = None

    async def add(self, api: RunApi, model: str, counts: dict[str, int], step_id: str | None) -> bool:
        # A bad count would stay in the totals, and spoil every later request.
        if not model or not all(type(count) is int and 0 <= count < 2**53 for count in counts.values()):
            raise HoldpointError("invalid", "Usage needs a model's name, and counts that are whole numbers from 0.")
        if self._server_takes_usage is None:
            self._server_takes_usage = await _takes_usage(api)
        if not self._server_takes_usage:
            return False
        step = await (api.find_step(step_id) if step_id else api.find("/trail/latest"))
        if not step:
            return False

        key = (step["step_id"], step["attempt"])
        with self._lock:
            self._totals[key][model[:MAX_MODEL_NAME]].update(counts)
        # If the totals grew during a request, that request may have overtaken a newer one, so it is sent again.
        sent = None
        while (usage := self._usage_of(key)) != sent:
            await api.send("PUT", f"/steps/{segment(key[0])}/sightings", {"attempt": key[1], "usage": usage})
            sent = usage
        return True

    def _usage_of(self, key: tuple[str, int]) -> list[Json]:
        with self._lock:
            return [{"model": model, **counts} for model, counts in self._totals[key].items()]


async def _takes_usage(api: RunApi) -> bool:
    try:
        return "evidence" in (await api.transport.request("GET", "/capabilities"))["features"]
    except HoldpointError as error:
        if error.code == "not_found":
            return False
        raise
