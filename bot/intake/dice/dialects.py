"""Other rollers' notations, put into the `d20` library's, and the label that follows a roll."""

import re
from dataclasses import dataclass, field

from bot.core.errors import Refusal
from bot.core.text import clean, fold, quote
from bot.core.text.keyboards import (
    COMMAS,
    DIE_LETTER,
    UNSPACED,
    USUAL_SIDES,
    narrowed,
    with_d,
    with_plain_signs,
)

REPEAT_LIMIT = 20
EXAMPLES = "Try `1d20 + 5`, `4d6k3`, `1d20 adv` or `2d6! fire`."

_COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_N = rf"(?: ?(\d+|(?:{'|'.join(_COUNTS)})\b))?"
_HIGH, _LOW = "(?:high(?:e(?:st|r))?|best|top)", "(?:low(?:e(?:st|r))?|worst)"
_KEEP, _DROP = "(?:keep|take) (?:the )?", "drop (?:the )?"
# What may follow dice: its pattern, the library's form, and its meaning. The first to fit is taken.
# `n` is 1 if it is left out, and `top` is the die's highest face.
_MODIFIERS = [
    # One that ends in a letter is not the start of a word, as in "1d6 ki".
    (re.compile(rf" ?(?:{pattern})(?:(?<![a-z])|(?![^\W\d{UNSPACED}]))"), form, meaning)
    for pattern, form, meaning in (
        (r"(?:k\d+){2,}|(?:[kp][hl<>]|p|(?:r[roa]|e)[hl<>]?|m[ia])\d+", "{same}", ""),
        (rf"(?:kl|{_KEEP}{_LOW}){_N}", "kl{n}", "keep the lowest {n}"),
        (rf"(?:kh?|{_KEEP}{_HIGH}|keep(?= \d+\b(?! {_LOW}))){_N}", "kh{n}", "keep the highest {n}"),
        (r"к(\d+)", "kh{n}", "keep the highest {n}"),
        (rf"(?:dh|-h(?!\S)|{_DROP}{_HIGH}){_N}", "ph{n}", "drop the highest {n}"),
        (rf"(?:dl|-l(?!\S)|{_DROP}{_LOW}){_N}", "pl{n}", "drop the lowest {n}"),
        (r"(?:d|drop) ?(\d+)", "pl{n}", "drop the lowest {n}"),
        (r"!>=?(\d+)", "e>{below}", "explode on {n} or more"),
        (r"(?:!|ie)(\d+)", "e{n}", "explode on {n}"),
        (r"(?<! )!(?![!=])|!(?= ?(?:[-+*/]|$))|i?e", "e{top}", "explode on {top}"),
        (r"explod(?:es?|ing)(?! on| \d)", "e{top}", "explode on {top}"),
        # A bonus after the target would change the target, and not the count.
        (r"t(\d+)(?!\d| ?[-+*/])", ">={n}", "count each {n} or more"),
    )
]
# The second x is Cyrillic.
_SIGNS = {"×": "*", "x": "*", "х": "*", "÷": "/", "=": "==", "≥": ">=", "≤": "<="}
_TERM = re.compile(
    rf" ?(?:(?P<count>\d*){DIE_LETTER}(?P<sides>\d+|%|f\b)|\d*\.\d+|\d+(?!\d|st\b|nd\b|rd\b|th\b)"
    r"|//|[<>=!]=|[-+*/%<>(),×÷=≥≤]|[xх](?= ?[\d(]))"
)
# Another bot's command or brackets around the roll.
_WRAPPED = re.compile(r"^(?:[/!.]?r(?:oll)? )?(?:\[\[(.*)\]\]$)?", re.IGNORECASE)
_CAPTION = re.compile(rf"^((?:[^\W\d]|[ '])+): ?(?=\d*{DIE_LETTER}[\d%])", re.IGNORECASE)
# The "cold" of "1d8 cold + 2d6 fire".
_BETWEEN = re.compile(rf"(?: |(?=[{UNSPACED}]))([^\W\d]+(?: [^\W\d]+)?)(?= ?\+ ?\d*{DIE_LETTER}\d)")
# Before a word as short as "dex", a dash is more likely a minus.
_DASH = re.compile(r" (?:-|//) (?=[^\W\d]{4})")
_REPEATS = re.compile(rf"(\d+)(?: ?[xх#] ?| )(?=\d*{DIE_LETTER}[\d%f]|[(（])", re.IGNORECASE)
_EDGE = re.compile(
    r"(?:\b(?:with|at|w/) )?(?<![^\W\d])(?<!\bno )(?<!\bnot )(?<!\bwithout )(?<!w/o )"
    r"(?:(adv)(?:antage)?|dis(?:adv(?:antage)?)?)\b(?! of\b)[!.]?",
    re.IGNORECASE,
)
# The comma of `2d6 * 1,5`, and not that of `(3,4)`, `(1d20 * 2,10)kh1` or `1,000`.
_DECIMAL_COMMA = re.compile(
    r"(?<![\d.,a-wyzдк])(?<!\()(\d+),(?=\d\d?(?![\d,.]|[a-wyzдк]))(?![^()]*\) ?[kp])"
    r"|(?<=\()(\d+),(?=\d\d? ?[*×x])(?![^()]*\) ?[kp])"
)
_COMMENT = re.compile(r"#| ! ?(?=[^\W\d])")
# In a label, these would be a part of the roll that was passed over in silence.
_NOTATION = re.compile(
    r"^(?:\d+\b|[!<>=^]|(?!dc|ac)[a-z]{1,3}[<>=]*\d)|\b\d*d[\d%]|(?<![^\W\d])[-+*] ?\d"
    r"|^[·・•~〜。一×÷≥≤≠] ?\d"
    rf"|(?<![^\W{UNSPACED}])(?:\d+{DIE_LETTER}[\d%]|{DIE_LETTER}{USUAL_SIDES})"
    rf"|[{UNSPACED}](?:d[\d%]|[-*] ?\d|\+ \d)"
    r"|[^\W\d]\+\d|\b(?:explod\w+|plus|minus|times)(?: on)? \d|\bre-?roll\w* (?:\w+ )?(?:\d|ones)"
    rf"|^(?:highest|lowest)$|\b(?:keep|take|drop)(?: \w+){{0,2}} (?:{_HIGH}|{_LOW})\b"
)


@dataclass(frozen=True)
class Wording:
    """A typed roll. `meanings` explains each part that was not in the library's own notation."""

    expression: str
    repeats: int
    label: str
    meanings: tuple[str, ...]


@dataclass
class _Term:
    """A number, a sign, or dice, with the modifiers that follow it."""

    text: str
    count: int = 0
    sides: int = 0
    modifiers: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return (f"{self.count}d{self.sides}" if self.sides else self.text) + "".join(self.modifiers)


def translate(typed: str) -> Wording:
    text = _unwrapped(narrowed(clean(typed)))
    notes = re.findall(r"\[([^\]]*)\]", text)
    repeats, text = _repeats(clean(re.sub(r"\[[^\]]*\]", "", text)))
    text, *comment = _COMMENT.split(text, maxsplit=1)
    edges = {"kh1" if found[1] else "kl1" for found in _EDGE.finditer(text)}
    text = clean(_EDGE.sub(" ", text).replace("( )", "") if edges else text)
    if edges and not re.search(r"d[\d%]", with_d(fold(text))):
        text = f"1d20 {text}"
    # Folded letter by letter, so that the label can be cut from the text as it was typed.
    folded = _DECIMAL_COMMA.sub(r"\1\2.", with_plain_signs("".join(map(_folded, text))))
    terms, meanings, between, end = _scan(folded)
    if not terms or re.match(rf"[^\W_{UNSPACED}]|ー", folded[end:]):
        raise Refusal(f"{quote(typed)} is not a roll that I can make. {EXAMPLES}")
    dash = _DASH.match(folded, end)
    labels = [*(text[part] for part in between), text[dash.end() if dash else end :]]
    labels[-1] = labels[-1].strip(f" :.{COMMAS}").rstrip("。")
    if label := next(filter(_is_notation, labels), ""):
        raise Refusal(
            f"{quote(label)} is not a roll that I can make. If it is a label, put `#` before it. "
            "To reroll 1s, `ro1` does it once and `rr1` until none is left."
        )
    if edges:
        meanings.append(_give_edge(terms, edges))
    label = clean(" ".join([*notes, ", ".join(filter(None, labels)), *comment]))
    expression = re.sub(r"(?<=\() | (?=[,)])", "", " ".join(map(str, terms)))
    return Wording(expression, repeats, label, tuple(dict.fromkeys(meanings)))


def _folded(letter: str) -> str:
    """It stays one letter, and the `²` of `d6²` does not become a digit."""
    folded = fold(letter)
    return folded if len(folded) == 1 and folded.isdecimal() == letter.isdecimal() else letter


def _is_notation(label: str) -> bool:
    return bool(_NOTATION.search(with_plain_signs(fold(label))))


def _unwrapped(text: str) -> str:
    """Leave "1d20" of "/r 1 d 20", and make a note of the words in "Stealth: 1d20"."""
    text = _CAPTION.sub(r"[\1]", _WRAPPED.sub(r"\1", text.strip("`")))
    return re.sub(rf"(?i)^(\d*) ?{DIE_LETTER} (?=\d)", r"\1d", text)


def _repeats(text: str) -> tuple[int, str]:
    found = _REPEATS.match(text)
    if not found:
        return 1, text
    if not 1 <= int(found[1]) <= REPEAT_LIMIT:
        raise Refusal(f"A roll is repeated 1 to {REPEAT_LIMIT} times, not {quote(found[1])}.")
    return int(found[1]), text[found.end() :]


def _scan(text: str) -> tuple[list[_Term], list[str], list[slice], int]:
    """The terms with which the text begins, what they mean, the words among them, and their end."""
    terms: list[_Term] = []
    meanings: list[str] = []
    between: list[slice] = []
    ends = [0]
    while not _DASH.match(text, ends[-1]) and (found := _TERM.match(text, ends[-1])):
        if found[0].strip() in "xх" and _in_sum(terms):
            raise Refusal(
                "I cannot tell what `x` applies to. To double a sum, type `(2d6 + 3) * 2`. "
                "To roll it twice, type `2 2d6 + 3`."
            )
        term, end = _term(found, meanings), found.end()
        while (term.sides or term.text == ")") and (modifier := _modifier(text, end, term)):
            end, form, meaning = modifier
            term.modifiers.append(form)
            meanings += [meaning] if meaning else []
        if (term.sides or term.text.isdecimal()) and (words := _BETWEEN.match(text, end)):
            between.append(slice(*words.span(1)))
            end = words.end()
        terms.append(term)
        ends.append(end)
    # These open the label: "1d20 (stealth)".
    while terms and terms[-1].text in ("(", ","):
        del terms[-1], ends[-1]
    if re.search(r"\d{10}", text[: ends[-1]]):
        raise Refusal("Numbers in a roll take at most 9 digits.")
    return terms, meanings, between, ends[-1]


def _in_sum(terms: list[_Term]) -> bool:
    return len(terms) > 2 and terms[-2].text in ("+", "-") and not terms[-1].sides


def _term(found: re.Match[str], meanings: list[str]) -> _Term:
    text, sides, count = found[0].strip(), found["sides"], int(found["count"] or 1)
    if sides == "f":
        meanings.append("a Fate die is a d3 less 2")
        return _Term(f"({count}d3 - {2 * count})")
    if sides in ("%", "00"):
        meanings.append(f"d{sides} is 1 to 100")
    if text in "xх":
        meanings.append("x multiplies, and a count before the dice repeats them")
    if sides in ("66", "666"):
        meanings.append(f"a d{sides} has a d6 for each digit")
    if sides:
        return _Term(text, count, 100 if sides in ("%", "00") else int(sides))
    return _Term(_SIGNS.get(text, text))


def _modifier(text: str, start: int, term: _Term) -> tuple[int, str, str] | None:
    """Where the modifier at `start` ends, its form for the library, and its meaning."""
    for pattern, form, meaning in _MODIFIERS:
        found = pattern.match(text, start)
        if not found or ("{top}" in form and not term.sides):
            continue
        n = int(_COUNTS.get(found[1]) or found[1] or 1) if found.re.groups else 1
        if form[0] == "p" and 0 < term.count <= n:
            raise Refusal(f"{quote(found[0])} would drop every die. To add dice, put `+` between.")
        values = {"same": found[0].strip(), "n": n, "below": n - 1, "top": term.sides}
        return found.end(), form.format(**values), meaning.format(**values)
    return None


def _give_edge(terms: list[_Term], edges: set[str]) -> str:
    """Throw the first d20, or else the first die, twice."""
    if len(edges) > 1:
        raise Refusal("Advantage and disadvantage cancel. Leave out one of them, or both.")
    (keep,) = edges
    dice = sorted((term for term in terms if term.sides), key=lambda term: term.sides != 20)
    kept = [form for term in dice[:1] for form in term.modifiers if form[0] in "kp>"]
    if not dice or dice[0].count > (2 if dice[0].sides == 20 else 1) or kept not in ([], [keep]):
        raise Refusal(
            "`adv` and `dis` take one die, as in `1d20 + 5 adv`. "
            "For the better of two sums, type `(2d6, 2d6)kh1`."
        )
    dice[0].count = 2
    dice[0].modifiers += [] if kept else [keep]
    return "advantage" if keep == "kh1" else "disadvantage"
