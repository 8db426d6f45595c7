import threading
from dataclasses import dataclass

from ._types import Json


@dataclass(frozen=True)
class Guidance:
    """What the model should hear. Once it has, pass this to `run.confirm`."""

    text: str
    message_ids: tuple[str, ...] = ()


class Inbox:
    """Notes, edits, advice after a failure and supervisors' messages that the model has not heard yet."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: list[Guidance] = []

    def add(self, guidance: Guidance) -> None:
        with self._lock:
            # A repeated request brings its messages again.
            if guidance.text and not (guidance.message_ids and guidance in self._kept):
                self._kept.append(guidance)

    def take(self) -> Guidance:
        """Empties the inbox. The text is empty if there was nothing."""
        with self._lock:
            kept, self._kept = self._kept, []
        return joined(*kept)


def joined(*parts: Guidance) -> Guidance:
    text = "\n\n".join(part.text for part in parts if part.text)
    return Guidance(text, tuple(id for part in parts for id in part.message_ids))


def guidance_in(reply: Json) -> Guidance:
    """An observation's `guidance` holds its messages already. A step has only the messages."""
    said = joined(*(Guidance(message["guidance"], (message["id"],)) for message in reply.get("messages") or []))
    return Guidance(reply.get("guidance") or said.text, said.message_ids)
