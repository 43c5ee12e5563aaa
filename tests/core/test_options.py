from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import model_validator

from bot.core.errors import Refusal
from bot.core.options import Hint, Options, checked, declared, hint, name_option, option, tidy
from bot.core.sheet import Sheet
from tests.core.quick import quick


class Brew(Options):
    name: str = name_option("What it is called")
    doses: int | None = option("How many", None, low=1, high=1000)
    intellect: int = option("The brewer's", 10, low=3, high=18, shown_as="int")
    base: Literal["oil", "wine"] = option("What it is mixed in", "oil")
    stirred: bool = False

    @model_validator(mode="after")
    def _wine_is_left_still(self):
        if self.stirred and self.base == "wine":
            raise ValueError("wine is never stirred")
        return self


def test_only_described_fields_are_offered_to_users():
    assert list(declared(Brew)) == ["name", "doses", "intellect", "base"]


def test_an_option_keeps_its_limits_for_the_command():
    assert hint(declared(Brew)["doses"]) == Hint(1, 1000)


def test_tidying_drops_blanks_but_keeps_zero_and_false():
    typed = {"a": " x\ny ", "b": " \u200b", "c": None, "d": 0, "e": False}
    assert tidy(typed) == {"a": "x y", "d": 0, "e": False}


@quick
@given(st.integers(1, 1000), st.text(max_size=80))
def test_values_within_their_limits_pass(doses, name):
    brew = checked(Brew, {"name": name, "doses": doses})
    assert (brew.name, brew.doses) == (name, doses)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({"doses": 0}, "`doses` must be from 1 to 1,000, not 0."),
        ({"doses": 1001}, "`doses` must be from 1 to 1,000, not 1,001."),
        ({"doses": "1001"}, "`doses` must be from 1 to 1,000, not 1,001."),
        ({"intellect": 19}, "`int` must be from 3 to 18, not 19."),
        ({"name": "a" * 81}, "`name` takes at most 80 characters."),
        ({"base": "ale"}, "`base` cannot be used: Input should be 'oil' or 'wine'."),
        ({"colour": "red"}, "`colour` cannot be used: Extra inputs are not permitted."),
        ({"base": "wine", "stirred": True}, "Those options cannot be used: wine is never stirred."),
    ],
)
def test_a_refusal_names_the_option_and_its_limit(typed, reason):
    with pytest.raises(Refusal) as refused:
        checked(Brew, {"name": "Tonic"} | typed)
    assert str(refused.value) == reason


def test_a_blank_required_option_is_refused():
    with pytest.raises(Refusal, match="`name` is needed"):
        checked(Brew, tidy({"name": " "}))


@pytest.mark.parametrize(("score", "limit"), [(-1, "at least 0"), (2**31, "at most 2,147,483,647")])
def test_a_field_that_is_no_option_is_refused_with_the_limit_it_broke(score, limit):
    with pytest.raises(Refusal, match=f"`score` must be {limit}"):
        checked(Sheet, {"score": score})
