"""Naming the character in a command that a reply suggests, such as `/pathfinder atone`.

Typed without `character`, the command would act for the reader's own.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from bot.core.errors import Refusal
from bot.core.system import Action
from bot.core.text import escape
from bot.rules import SYSTEMS
from bot.rules.shared.corrections import CORRECTIONS
from bot.rules.shared.upkeep import BONUS, FORGET

FOR_ONE_CHARACTER = frozenset(
    [
        *("cast", "odds", "forecast", "sheet", *CORRECTIONS, BONUS.name, FORGET.name),
        *(f"{key} edit" for key in SYSTEMS),
        *(
            f"{key} {action.name}"
            for key, system in SYSTEMS.items()
            for action in system.actions
            if isinstance(action, Action)
        ),
    ]
)
# We write commands as code. Escapes and other code match with no `command`, and so are passed over.
# A user's own backticks are escaped, so their text is never taken for a command.
CODE = re.compile(
    r"\\.|```.*?```|`/(?P<command>[a-z]+(?: [a-z_]+)*)(?P<options> [a-z_]+:[^`]*)?`|`[^`]*`",
    re.DOTALL,
)


def for_character(markdown: str, name: str) -> str:
    """Add `character` to each command that takes it and does not have it yet."""

    def named(found: re.Match[str]) -> str:
        command, options = found["command"], found["options"] or ""
        if not name or command not in FOR_ONE_CHARACTER or " character:" in options:
            return found[0]
        if escape(name) != name:
            return f"`/{command}{options}` character:{escape(name)}"
        return f"`/{command}{options} character:{name}`"

    return CODE.sub(named, markdown) if "`/" in markdown else markdown


@contextmanager
def refusing_for(name: str, key: str) -> Iterator[None]:
    """Make a refusal from this block say whom it is about, in its commands and for its buttons."""
    try:
        yield
    except Refusal as refusal:
        refusal.args = (for_character(str(refusal), name),)
        refusal.character_key = key
        raise
