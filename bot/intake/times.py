"""A time of day, as people type it."""

import re

from bot.core.errors import Refusal
from bot.core.text import fold, quote
from bot.core.text.keyboards import with_plain_signs

# What follows the hour in the languages of western Europe, Russian, Japanese, Chinese and Korean.
_HOUR = r"(?:h(?:r?s?|oras?|eures?)|u|uhr|uur|o'clock|ч(?:ас(?:а|ов)?)?|時|时|点|點|시)\.?"
_MORNING = r"a\.? ?m\.?|утра|午前|朝|上午|早上|早晨|오전"
_EVENING = r"p\.? ?m\.?|вечера|午後|下午|오후"
_TIME = re.compile(
    r"(?:kl\.? ?)?(?P<hour>\d{1,2}?)"
    rf"(?:(?:[:.,]?| ?{_HOUR} ?)(?P<minute>[0-5]\d)| ?{_HOUR} ?(?P<few>\d(?=[分분])|[半반]))?"
    rf"(?::00)? ?(?:{_HOUR}|(?:(?<=\D\d\d)|(?<=\D\d))(?:min|m|分|분))?"
)
# A word for the half of the day comes first in some languages, and last in others.
_HALF = re.compile(rf"(?:{_MORNING}|(?P<evening>{_EVENING}))")


def parse_dawn(typed: str) -> str:
    """A local time as HH:MM, from the likes of 6, 6:30, 06.30, 0630, 8h and 6:30 pm."""
    text = with_plain_signs(fold(typed))
    half = _HALF.match(text) or re.search(f"{_HALF.pattern}$", text)
    if found := _TIME.fullmatch(text.replace(half[0], "", 1).strip() if half else text):
        hour, minute = int(found["hour"]), found["minute"] or found["few"] or "0"
        if 1 <= hour <= 12 if half else hour < 24:
            hour = hour % 12 + (12 if half["evening"] else 0) if half else hour
            return f"{hour:02}:{int(minute) if minute.isdecimal() else 30:02}"
    raise Refusal(f"{quote(typed)} is not a time of day. Type one such as `06:00` or `7:30 pm`.")
