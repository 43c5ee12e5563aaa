import re
import string
import unicodedata
from itertools import product

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bot.core import text
from bot.core.errors import Refusal
from tests.core.quick import quick


def test_cleaning_leaves_one_line_of_visible_text():
    assert text.clean(" Mi\u200bra \u202e the\n\tGrey\x00 ") == "Mira the Grey"


def test_cleaning_keeps_the_joiners_that_emoji_need():
    assert text.clean("🧙\u200d♀️") == "🧙\u200d♀️"


@quick
@given(st.text())
@example("a \u200b b")
@example("a｀b﹘ ¨")
def test_cleaning_or_folding_twice_changes_nothing_more(typed):
    assert text.clean(text.clean(typed)) == text.clean(typed)
    assert text.fold(text.fold(typed)) == text.fold(typed)


@quick
@given(st.text(st.characters(categories=["L", "N"])))
def test_a_name_folds_the_same_composed_or_decomposed(name):
    assert text.fold(unicodedata.normalize("NFD", name)) == text.fold(name)


@pytest.mark.parametrize(
    ("one", "other"),
    [("Mage’s", "MAGE'S"), ("Straße", "STRASSE"), ("Ｍｉｒａ", "mira"), ("a–b", "A-B"),
     ("Ταΐς", "Ταΐς".upper())],
)  # fmt: skip
def test_names_match_whatever_the_case_or_the_punctuation(one, other):
    assert text.fold(one) == text.fold(other)


def test_a_spell_is_the_same_with_its_adjective_first_or_last():
    assert text.spell_key("Invisibility, Greater") == text.spell_key("greater  invisibility")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [("*a*_b_", r"\*a\*\_b\_"), ("# a", r"\# a"), ("-# a", r"\-# a"), ("1. a", r"1\. a"),
     ("[a](b)", r"\[a\](b)"), ("-2 to hit", "-2 to hit")],
)  # fmt: skip
def test_markdown_is_escaped(typed, shown):
    assert text.escape(typed) == shown


@pytest.mark.parametrize("typed", ["@everyone", "@here", "<@1>", "<@&1>", "<#1>", "<t:1>", "a://b"])
def test_mentions_and_links_are_broken_invisibly(typed):
    assert typed not in text.escape(typed)
    assert text.escape(typed).replace("\u200b", "") == typed


@quick
@given(st.text("\\*_~|`[]#>-+@<:/1. a"))
def test_escaped_text_shows_as_it_was_typed(typed):
    assert re.sub(r"\\(.)", r"\1", text.escape(typed)).replace("\u200b", "") == typed


@quick
@given(st.text(), st.integers(1, 20))
def test_clipped_text_fits_and_short_text_is_untouched(typed, limit):
    clipped = text.clip(typed, limit)
    assert len(clipped) <= limit
    assert (clipped == typed) is (len(typed) <= limit)


def test_a_quotation_is_short_and_safe():
    assert text.quote("*" + "a" * 200) == "“\\*" + "a" * 78 + "…”"


def test_numbers_and_lists_are_put_into_english():
    assert [text.signed(n) for n in (-2, 0, 2)] == ["−2", "+0", "+2"]
    assert [text.count(n, "die", "dice") for n in (1, 1000)] == ["1 die", "1,000 dice"]
    assert [text.listing(words) for words in ("a", "ab", "abc")] == ["a", "a or b", "a, b or c"]


def test_a_typed_list_drops_its_blanks():
    assert text.split_list("Mira,, Old Bran ;Zak，") == ["Mira", "Old Bran", "Zak"]


def test_numbers_are_read_up_to_their_limits():
    assert text.numbers("0, ９/3", "levels", 0, 9, 3) == (0, 9, 3)


@pytest.mark.parametrize("typed", ["", "1 2 3 4", "10", "-1", "1.5", "two"])
def test_numbers_past_their_limits_are_refused(typed):
    with pytest.raises(Refusal, match="`levels` takes"):
        text.numbers(typed, "levels", 0, 9, 3)


def test_suggestions_are_beginnings_then_middles_or_else_near_misses():
    names = ["Wall of Fire", "Fireball", "Haste"]
    assert text.suggest("fire", names) == ["Fireball", "Wall of Fire"]
    assert text.suggest("firbal", names) == ["Fireball"]
    assert text.suggest("", names, 2) == names[:2]


@pytest.mark.parametrize(("typed", "meant"), [("dan", "Dan"), ("DANI", "Daniel")])
def test_an_exact_match_wins_and_then_a_unique_prefix(typed, meant):
    assert text.match(typed, ["Daniel", "Dan"], "character") == meant


@pytest.mark.parametrize(("typed", "reason"), [("Da", "could be"), ("Zak", "no character called")])
def test_any_other_name_is_refused_with_the_candidates(typed, reason):
    with pytest.raises(Refusal, match=rf"{reason}.*Daniel\*\* or \*\*Dan"):
        text.match(typed, ["Daniel", "Dan"], "character")


def test_a_long_list_of_candidates_is_cut_short():
    with pytest.raises(Refusal, match="or 2 more"):
        text.match("imp", [f"Imp {n}" for n in range(12)], "creature")


@pytest.mark.parametrize(
    "blank", ["\u3164", "\u2800 \u2800", "\u200d\u200c", "\ufe0f", "\U000e0041"]
)
def test_text_that_cannot_be_seen_is_empty(blank):
    assert text.clean(blank) == ""
    assert text.clean(f"Mi{blank}ra") == f"Mi{blank}ra"


@pytest.mark.parametrize(
    "blank", ["\u2028", "\u2029", "\u2065", "\ufff0", "\ufffc", "\U000e0000", "\U000e0fff"]
)
def test_no_mixture_of_blanks_can_be_seen(blank):
    assert text.clean(blank) == text.clean(f"\u3164{blank}\u200d") == ""


def test_an_emoji_that_is_newer_than_python_can_be_seen():
    assert text.clean("\U0001fae9")


@pytest.mark.parametrize(
    "live",
    [
        "<id:customize>",
        "<sound:1:2>",
        "discord.gg/x",
        "DiscordApp.com/invite/x",
        "<a@b.io>",
        "<+1 555 0100>",
    ],
)
def test_a_link_with_no_scheme_stays_text(live):
    assert live not in text.escape(live)
    assert text.escape(live).replace("\u200b", "") == live


def test_only_text_that_needs_no_escape_is_passed_over(monkeypatch):
    pieces = [*string.punctuation, " ", "1", "٣", "a", "everyone", "here", "discord.gg", "//"]
    typed = ["".join(parts) for size in (1, 2, 3) for parts in product(pieces, repeat=size)]
    shown = [text.escape(one) for one in typed]
    monkeypatch.setattr(text, "_MAY_FORMAT", re.compile(""))
    assert [one for one, was in zip(typed, shown, strict=True) if text.escape(one) != was] == []
