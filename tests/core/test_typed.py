import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.errors import Refusal
from bot.core.typed import TYPED_LIMIT, TypedDice
from tests.core.quick import quick

SEPARATORS = st.sampled_from([" ", ",", "; ", "/", " + ", " and ", ", then ", "\n"])


@quick
@given(st.lists(st.integers(1, 20)), SEPARATORS)
def test_faces_come_back_in_order_however_they_are_separated(faces, separator):
    typed = TypedDice.parse(separator.join(map(str, faces)))
    assert [typed.face(20, "Will") for _ in faces] == faces
    assert typed.face(20, "Will") is None


@pytest.mark.parametrize(
    ("token", "sides", "face"),
    [("00", 100, 100), ("07", 100, 7), ("0", 10, 10), ("２０", 20, 20), ("[7]", 20, 7)],
)
def test_a_face_is_read_as_the_die_shows_it(token, sides, face):
    assert TypedDice.parse(token).face(sides, "Will") == face


@pytest.mark.parametrize("token", ["0", "00", "21", "-3", "−3", "3.5", "d20", "🎲"])
def test_an_impossible_face_is_refused_and_not_used(token):
    typed = TypedDice.parse(token)
    with pytest.raises(Refusal, match="not a face of the d20 for Will"):
        typed.face(20, "Will")
    assert typed.used == 0


def test_words_are_left_for_rolls_that_read_them():
    typed = TypedDice.parse("4 2 Threat")
    typed.skip(1)
    assert typed.rest == ("2", "threat")


def test_typed_dice_may_reach_the_length_limit():
    assert len(TypedDice.parse("1 " * (TYPED_LIMIT // 2)).rest) == TYPED_LIMIT // 2


@pytest.mark.parametrize("typed", ["1" * (TYPED_LIMIT + 1), "⑳" * 3000], ids=["plain", "circled"])
def test_longer_typed_dice_are_refused(typed):
    with pytest.raises(Refusal, match="at most 4,000"):
        TypedDice.parse(typed)
