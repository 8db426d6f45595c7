from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from ._api import RunApi
from ._errors import StoppedError
from ._types import Question, Review, note_of


@dataclass(frozen=True)
class Answers:
    answers: list[list[str]]
    """One list for each question."""
    note: str | None
    message: str
    """The answers and the note, as the model should hear them."""


async def ask(api: RunApi, questions: Sequence[Question], request_id: str, timeout_seconds: int | None) -> Answers:
    body = {"request_id": request_id, "questions": questions, "timeout_seconds": timeout_seconds}
    asked = cast(Review, await api.submit("/questions", body))
    # An earlier process asked this, and nobody answered.
    if asked["status"] == "expired":
        asked = await api.renew(asked["id"])
    # An earlier process was interrupted. The new id is one at which every later replay arrives too.
    if asked["status"] == "withdrawn":
        return await ask(api, questions, f"after-{asked['id']}", timeout_seconds)

    review = await api.wait(asked)
    if review["outcome"] != "proceed":
        raise StoppedError(review)
    answers = review["decision"]["answers"] if review["decision"] else None
    return Answers(answers or [[] for _ in questions], note_of(review), review["message"] or "")
