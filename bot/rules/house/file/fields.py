"""The kinds of value in a file, each read from its part of the outline or refused by line."""

import re
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, PlainValidator, model_validator

from bot.core.formula import Formula, no_such_name, read_formula
from bot.core.formula.parser import NAME, BadFormula
from bot.core.formula.tree import NUMBER_LIMIT, Term
from bot.core.text import NAME_LIMIT, TEXT_LIMIT, clean, fold, quote
from bot.core.text.keyboards import with_plain_signs
from bot.rules.house.file import slips
from bot.rules.house.file.faults import LABEL_LENGTH, NAME_LENGTH, NAMES_LIMIT, Fault
from bot.rules.house.file.outline import Items, Keys, Part, Place, Text, is_blank

T = TypeVar("T")
# Gathers what a GM should be told of a file that is accepted, in Markdown.
NOTES: ContextVar[list[str]] = ContextVar("notes")
_SHOWN = re.compile(r"\{([^{}]*)\}")


@dataclass(frozen=True, eq=False)
class Written:
    """A formula at one place in the file."""

    formula: Formula
    line: int
    # The comment beside it.
    remark: str = ""
    # Where it starts and ends, if it is a key's whole value. Cures compare files by `repr`.
    span: tuple[Place, Place] | None = field(default=None, repr=False)


class SpellName(Written):
    """`{spell}` in a line of text. It is a value like any other if the file has that name."""


@dataclass(frozen=True)
class Saying:
    """A line of text, cut where it shows a value."""

    text: str
    pieces: tuple[str | Written, ...]


def scalar(part: Part, wanted: str) -> Text:
    if isinstance(part, Text):
        if is_blank(part):
            raise Fault(part.line, f"Something is missing here. Give {wanted}.")
        return part
    if part.flow and part.start[0] == part.end[0]:
        cause = f"This should be {wanted}. As text, it needs quotation marks."
        raise Fault(part.line, cause, slips.with_quotes(part.source))
    raise Fault(part.line, f"This should be {wanted}, on the same line as its key.")


def whole_text(part: Part, limit: int) -> str:
    """Text for people to read. `#1` is surely part of it, while `# so` may be a comment."""
    text = scalar(part, "some text")
    if text.comment[1:2].strip():
        cause = "A `#` cuts this text short, since YAML takes the rest for a comment."
        raise Fault(text.line, cause, slips.with_quotes(text.source))
    if text.comment:
        NOTES.get([]).append(
            f"On line {text.line}, a `#` cuts the text short at {quote(text.value[-40:])}. If the "
            "rest is not a comment, put it all in quotation marks."
        )
    if len(text.value) > limit:
        raise Fault(text.line, f"This text has over {limit:,} characters. Shorten it.")
    if not clean(text.value):
        raise Fault(text.line, "Something is missing here. Give some text.")
    return text.value


def title(part: Part) -> str:
    return clean(whole_text(part, NAME_LIMIT))


def sentence(part: Part) -> str:
    return clean(whole_text(part, TEXT_LIMIT))


def paragraphs(part: Part) -> tuple[str, ...]:
    return tuple(filter(None, map(clean, whole_text(part, 4 * TEXT_LIMIT).split("\n"))))


def label(part: Part) -> str:
    """The name of a table, an action or a condition, which may be several words."""
    text = scalar(part, "a name")
    if not 0 < len(folded := fold(text.value)) <= LABEL_LENGTH:
        raise Fault(text.line, f"This name must have 1 to {LABEL_LENGTH} characters.")
    return folded


def table_name(part: Part) -> str:
    """In the form by which `/table` finds it."""
    if "," in (folded := label(part)):
        raise Fault(part.line, "A table's name cannot have a comma. A step takes one table.")
    return folded


def name(part: Part) -> str:
    """A name that formulas can read."""
    folded = label(part)
    if not NAME.fullmatch(folded) or len(folded) > NAME_LENGTH:
        meant = "_".join(re.findall(r"\w+", folded)).lstrip("0123456789_")[:NAME_LENGTH]
        raise Fault(
            part.line,
            f"{quote(folded)} cannot be a name. One starts with a letter, and has up to "
            f"{NAME_LENGTH} letters, digits and underscores, as in `{meant or 'will'}`.",
        )
    return folded


def number(part: Part, wanted: str = "a whole number") -> int:
    typed = with_plain_signs(fold(scalar(part, wanted).value))
    if not re.fullmatch(r"[-+]?[0-9]{1,9}", typed) or abs(int(typed)) > NUMBER_LIMIT:
        raise Fault(
            part.line,
            f"This should be {wanted} within a million of 0, not {quote(typed)}. "
            "A formula belongs under `dials`.",
        )
    return int(typed)


def formula(part: Part) -> Written:
    text = scalar(part, "a formula, such as `10 + level`")
    remark = clean(text.comment.lstrip("#"))
    return Written(_formula(text.value, part.line), part.line, remark, (part.start, part.end))


def _formula(text: str, line: int) -> Formula:
    try:
        return read_formula(text)
    except BadFormula as fault:
        raise Fault(line, str(fault)) from None


def saying(part: Part) -> Saying:
    text = sentence(part)
    pieces = _SHOWN.split(text)
    if any(brace in piece for piece in pieces[::2] for brace in "{}"):
        raise Fault(part.line, "Its braces do not pair up. A value is shown as in `{score}`.")
    return Saying(text, tuple(_shown(p, part.line) if n % 2 else p for n, p in enumerate(pieces)))


def _shown(text: str, line: int) -> Written:
    shown = _formula(text, line)
    return (SpellName if shown.tree == Term("name", (), "spell") else Written)(shown, line)


def pairs(part: Part, example: str) -> Iterator[tuple[Text, Part]]:
    """Keys and their values, whether or not each has a dash before it."""
    for one in part.items if isinstance(part, Items) else [] if is_blank(part) else [part]:
        if not isinstance(one, Keys):
            raise Fault(one.line, f"This should be a name and its value, as in `{example}`.")
        yield from one.pairs


def named(
    part: Part, example: str, value: Callable[[Part], T], key: Callable[[Part], str] = name
) -> dict[str, T]:
    found: dict[str, T] = {}
    for typed, given in pairs(part, example):
        if (folded := key(typed)) in found:
            raise Fault(typed.line, f"The key {quote(folded)} is repeated. Remove one.")
        if len(found) == NAMES_LIMIT:
            raise Fault(typed.line, f"There may be at most {NAMES_LIMIT} of these. Remove some.")
        found[folded] = value(given)
    return found


def key_of(key: Text) -> str:
    return re.sub(r"[ -]", "_", fold(key.value))


class Section(BaseModel):
    """Keys with fixed names. Every fault is raised as a Fault, so the first ends the reading."""

    model_config = ConfigDict(frozen=True, arbitrary_types_allowed=True)
    example: ClassVar[str]
    line: int

    @classmethod
    def keys(cls) -> dict[str, bool]:
        """Each key, and whether it is needed."""
        fields = cls.model_fields.items()
        return {f.alias or key: f.is_required() for key, f in fields if key != "line"}

    @model_validator(mode="before")
    @classmethod
    def _by_key(cls, part: Part) -> dict[str, Any]:
        if not isinstance(part, Keys):
            raise Fault(part.line, f"This should be keys and values, as in `{cls.example}`.")
        known, given = cls.keys(), dict[str, Any]()
        for typed, value in part.pairs:
            if (key := key_of(typed)) not in known:
                raise Fault(typed.line, cls.misplaced(key) or no_such_name(key, known, "key"))
            if given.setdefault(key, value) is not value:
                raise Fault(typed.line, f"The key `{key}` is repeated. Remove one.")
        for key, needed in known.items():
            if needed and key not in given:
                raise Fault(part.line, f"The key `{key}` is missing. Add it.")
        return given | {"line": part.line}

    @classmethod
    def misplaced(cls, key: str) -> str:
        """Where a key belongs, if it is known elsewhere."""
        return ""


F = Annotated[Written, PlainValidator(formula)]
TableName = Annotated[str, PlainValidator(table_name)]
Title = Annotated[str, PlainValidator(title)]
Sentence = Annotated[str, PlainValidator(sentence)]
