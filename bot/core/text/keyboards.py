"""Dice and arithmetic as other languages and keyboards type them.

Each change keeps the text's length, so a part can still be cut from the text as it was typed.
"""

import re
import string
from collections.abc import Collection

# German W, Scandinavian T, Polish and Czech k, and Russian д and к.
_OTHER_LETTER = "[wtkдк]"
DIE_LETTER = "[dwtkдк]"
# With no count, these make `W6` a die among words, where `K9` and `T1` are none.
USUAL_SIDES = r"(?:[468]|10|12|20|100)(?!\d)"

# These two are for use in a character class.
COMMAS = ",;，；、､،؛"
# Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean, whose words touch a number.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3"

_NARROW = {ord(key) + 0xFEE0: key for key in string.ascii_letters + string.digits + "#%*+-/:=[]"}
_SIGNS = str.maketrans("⁃⸺⸻֊᠆˗➖➕✕✖∗⋅➗≧≦٫", "-------+××××÷≥≤.")
# A Japanese keyboard's minus key gives `ー`, which after a kana is part of the word.
_LONG_BAR = re.compile(r"(?<![\u3041-\u30ff])ー(?= ?[\d(a-zдк])")
# Digits that end a word of their own script are part of a name.
_DIGITS = re.compile(r"(?<![^\W_a-zдк])\d+", re.IGNORECASE)
_DICE = re.compile(
    rf"(?:(?<![a-zа-я\d])|(?<=\dx))(\d*){DIE_LETTER}(\d+|%)"
    # After dice, `k3` keeps three and `t7` counts sevens, so they are passed over.
    r"((?:[a-v!<>=\d)]{0,12}? ?[ktк]\d+)*)",
    re.IGNORECASE,
)
_COUNTED_DIE = re.compile(rf"((?<![\w%])[0-9]+|\)){_OTHER_LETTER}(?=[0-9%])")
_LONE_DIE = re.compile(rf"(?<![\w%)]){_OTHER_LETTER}(?:[0-9]+(?=\b|k[hl])|%)", re.IGNORECASE)
_DIE_AMONG_WORDS = re.compile(
    rf"(?<![^\W{UNSPACED}])(?:([0-9]+){_OTHER_LETTER}(?=[0-9%])|{_OTHER_LETTER}(?={USUAL_SIDES}))",
    re.IGNORECASE,
)


def narrowed(text: str) -> str:
    """Full-width letters, digits and signs as plain ones. A sentence keeps its punctuation."""
    return text if text.isascii() else text.translate(_NARROW)


def with_plain_signs(text: str) -> str:
    """Any script's digits as 0 to 9, and one spelling for each sign of arithmetic."""
    if text.isascii():
        return text
    text = _LONG_BAR.sub("-", narrowed(text).translate(_SIGNS))
    return _DIGITS.sub(lambda digits: "".join(str(int(digit)) for digit in digits[0]), text)


def with_d(text: str) -> str:
    """Spell every die with `d`: `3W20` is `3d20`, and `4к6к3` is `4d6k3`."""
    return _DICE.sub(
        lambda die: f"{die[1]}d{die[2]}{die[3].lower().replace('к', 'k')}", narrowed(text)
    )


def with_counted_d(folded: str) -> str:
    """`2w6` as `2d6`. With no count, `w6` or `t1` may be a name."""
    return _COUNTED_DIE.sub(r"\1d", folded)


def with_lone_d(text: str, names: Collection[str]) -> str:
    """`W6` as `d6`, unless it is one of these folded names."""
    return _LONE_DIE.sub(lambda die: die[0] if die[0].lower() in names else f"d{die[0][1:]}", text)


def with_d_among_words(text: str) -> str:
    """As `with_d`, for prose, in which a letter and a number may well be something else."""
    return _DIE_AMONG_WORDS.sub(r"\1d", with_plain_signs(text))
