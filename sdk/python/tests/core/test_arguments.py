import random
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum
from pathlib import Path

import pytest

from holdpoint import RefusedError
from holdpoint._json import as_decimal, encode, loads


class Speed(Enum):
    SLOW = "slow"
    FAST = "fast"


@dataclass
class Parcel:
    weight: Decimal
    due: date


def test_numbers_keep_every_digit_to_the_card_and_back(project, ran):
    @project.run().guard
    def pay(account: int, amount: Decimal):
        ran.append((account, amount))

    project.will_edit('{"account": 9007199254740995, "amount": 0.10000000000000000002}')
    pay(2**53 + 1, Decimal("0.10000000000000000001"))
    assert project.calls()[0]["args"] == {"account": 2**53 + 1, "amount": Decimal("0.10000000000000000001")}
    assert ran == [(2**53 + 3, Decimal("0.10000000000000000002"))]


def test_an_edit_that_a_float_would_round_runs_nothing(project, ran):
    @project.run().guard
    def pay(amount: float):
        ran.append(amount)

    project.will_edit('{"amount": 0.10000000000000000002}')
    with pytest.raises(RefusedError, match=r"as 0\.1\."):
        pay(5.5)
    assert ran == []


def test_any_number_survives_json():
    chance = random.Random(1)
    for _ in range(2000):
        whole = chance.randrange(-(10**40), 10**40) // 10 ** chance.randrange(40)
        for number in whole, Decimal(f"{whole}e{chance.randrange(-400, 400)}"), whole * chance.random():
            assert as_decimal(loads(encode(number))) == as_decimal(number)


def test_an_edit_arrives_in_the_types_that_the_function_declares(project, ran):
    @project.run().guard
    def ship(parcels: list[Parcel], /, speed: Speed, *tags: str, label: Path | None = None, **more: int):
        ran.append((parcels, speed, tags, label, more))

    parcels = [{"weight": 2.5, "due": "2030-01-02"}]
    project.will("edit", edits={"parcels": parcels, "speed": "fast", "tags": ["b"], "label": "a.pdf", "floor": 3})
    ship([Parcel(Decimal(1), date(2030, 1, 1))], Speed.SLOW, "a")
    assert ran == [([Parcel(Decimal("2.5"), date(2030, 1, 2))], Speed.FAST, ("b",), Path("a.pdf"), {"floor": 3})]


def test_arguments_cannot_change_while_a_person_reads_them(project):
    recipients = ["a@example.com"]
    project.when_asked(lambda review: (recipients.append("b@example.com"), project.decide(review, "continue")))
    assert project.run().guard(lambda to: to, name="send_mail")(recipients) == ["a@example.com"]


def test_only_the_object_of_a_method_is_left_off_the_card(project):
    run = project.run()

    class Shop:
        @run.guard(read_only=True)
        def stock(self, item):
            return self

    @run.guard(read_only=True)
    def pupils(cls):
        return cls

    shop = Shop()
    assert (shop.stock("pen"), pupils("4b")) == (shop, "4b")
    assert {call["tool"]: call["args"] for call in project.calls()} == {
        "stock": {"item": "pen"},
        "pupils": {"cls": "4b"},
    }


def circle():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize("make", [set, bytes, object, circle, lambda: float("nan"), lambda: {1: "one"}])
def test_what_a_card_would_misstate_is_refused(project, ran, make):
    with pytest.raises(RefusedError) as refusal:
        project.run().guard(lambda value: ran.append(value), name="store")(make())
    assert (refusal.value.reason, ran, project.calls()) == ("cannot_be_shown", [], [])


def test_arguments_are_never_shortened_but_a_result_is(project):
    run, long_text = project.run(), "x" * 9_000_000
    with pytest.raises(RefusedError) as refusal:
        run.guard(lambda text: None, name="store", read_only=True)(long_text)
    assert refusal.value.reason == "too_big"
    assert run.guard(lambda: long_text, name="fetch", read_only=True)() == long_text
    [call] = project.calls()
    stored = project.admin("GET", f"/runs/run/calls/{call['call_id']}")["output"]
    assert 0 < len(stored["text"]) + stored["hidden"] < len(long_text)


@pytest.mark.parametrize("result", [{1, 2}, b"\xff", float("inf"), "half \ud83d and \0", circle()], ids=type)
def test_any_result_can_be_reported(project, result):
    assert project.run().guard(lambda: result, name="fetch", read_only=True)() is result
