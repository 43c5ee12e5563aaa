"""The options of an action and the fields of a sheet, declared once for commands and storage."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo

from bot.core.errors import Refusal
from bot.core.text import NAME_LIMIT, clean, fold, quote
from bot.core.text.keyboards import with_plain_signs
from bot.core.world import World

M = TypeVar("M", bound=BaseModel)
# From what has been typed so far, the world and the acting character's sheet (or None).
Suggester = Callable[[str, World, Any], Iterable[str]]


@dataclass(frozen=True)
class Hint:
    """What a command needs to know of an option beyond its type."""

    low: int | None = None
    high: int | None = None
    suggest: Suggester | None = None
    # The option names a character, or several with commas. The rule is given their keys.
    names_character: bool = False
    names_characters: bool = False
    # It is listed after the others, though a base class declares it.
    last: bool = False


class Options(BaseModel):
    """An action's own options: whole numbers, switches, text and `Literal` choices."""

    model_config = ConfigDict(frozen=True, extra="forbid")


def option(
    description: str,
    default: object = ...,
    *,
    low: int | None = None,
    high: int | None = None,
    length: int | None = None,
    suggest: Suggester | None = None,
    names_character: bool = False,
    names_characters: bool = False,
    last: bool = False,
    shown_as: str | None = None,
) -> Any:
    """Declare an option. A number needs `low` and `high`, and free text a `length`.

    `shown_as` is the command's name for a field that Python would not let have it, such as `int`.
    """
    field: Any = Field(
        default, title=shown_as, description=description, ge=low, le=high, max_length=length
    )
    field.metadata.append(Hint(low, high, suggest, names_character, names_characters, last))
    return field


def name_option(description: str, default: object = ..., suggest: Suggester | None = None) -> Any:
    return option(description, default, length=NAME_LIMIT, suggest=suggest)


_DECLARED: dict[type[BaseModel], Mapping[str, FieldInfo]] = {}


def declared(model: type[BaseModel]) -> Mapping[str, FieldInfo]:
    """The fields that users may give: those declared with `option`."""
    if model not in _DECLARED:
        fields = [(name, field) for name, field in model.model_fields.items() if field.description]
        _DECLARED[model] = dict(sorted(fields, key=lambda named: hint(named[1]).last))
    return _DECLARED[model]


def hint(field: FieldInfo) -> Hint:
    return next(item for item in field.metadata if isinstance(item, Hint))


def sample_values(model: type[BaseModel]) -> dict[str, Any]:
    """A plain value for each option that must be given: a small number, or the first choice."""

    def sample(field: FieldInfo) -> object:
        low, high = hint(field).low, hint(field).high
        if low is not None and high is not None:
            return min(max(low, 3), high)
        choices = get_args(field.annotation)
        return choices[0] if choices else False if field.annotation is bool else "any"

    return {name: sample(field) for name, field in declared(model).items() if field.is_required()}


def tidy(given: Mapping[str, Any]) -> dict[str, Any]:
    """Clean typed values, and drop those left out or left blank."""
    cleaned = {key: clean(v) if isinstance(v, str) else v for key, v in given.items()}
    return {key: value for key, value in cleaned.items() if value is not None and value != ""}


def from_form(model: type[BaseModel], filled: Mapping[str, str]) -> dict[str, Any]:
    """As `tidy`, for a form, whose numbers come as text. `checked` refuses one that is not."""
    given = tidy(filled)
    for name, field in model.model_fields.items():
        if name in given and field.annotation in (int, int | None):
            with suppress(ValueError):
                given[name] = int(with_plain_signs(fold(given[name])))
    return given


def checked(model: type[M], given: Mapping[str, Any]) -> M:
    """Validate what a user typed, refusing with the option's name and its limit."""
    try:
        return model.model_validate(given)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        if not error["loc"]:
            reason = error["msg"].removeprefix("Value error, ").rstrip(".")
            raise Refusal(f"Those options cannot be used: {reason}.") from None
        name = str(error["loc"][0])
        field = model.model_fields.get(name)
        match error["type"]:
            case "greater_than_equal" | "less_than_equal":
                problem = f"must be {_range(field, error['ctx'])}, not {Decimal(error['input']):,}"
            case "string_too_long" | "too_long":
                problem = f"takes at most {error['ctx']['max_length']:,} characters"
            case "int_parsing":
                problem = f"must be a whole number, not {quote(error['input'])}"
            case "missing":
                problem = "is needed, and cannot be blank"
            case _:
                problem = f"cannot be used: {error['msg'].removeprefix('Value error, ')}"
        raise Refusal(f"`{(field and field.title) or name}` {problem}.") from None


def _range(field: FieldInfo | None, broken: Mapping[str, Any]) -> str:
    """Both limits where the option declares them, otherwise the one that was broken."""
    for limits in field.metadata if field else ():
        if isinstance(limits, Hint) and limits.low is not None and limits.high is not None:
            return f"from {limits.low:,} to {limits.high:,}"
    return f"at least {broken['ge']:,}" if "ge" in broken else f"at most {broken['le']:,}"
