"""What to call an entry, in a few plain words."""

import re

from bot.core.events import Event, ScoreChanged, words
from bot.core.text import clip
from bot.rules.shared.corrections import Corrected
from bot.service.access.viewer import EVERYONE, GMS
from bot.service.ledger.events import Edited
from bot.store.records import DAWN_KINDS, Change, Entry, Kind

_EMPHASIS = re.compile(r"\\(.)|[*_`\u200b]")


def plain(markdown: str) -> str:
    """A line for places that show no Markdown."""
    return _EMPHASIS.sub(r"\1", markdown)


def gist(entry: Entry, change: Change) -> str:
    """A change in a few plain words, without its character's name.

    It describes a secret event only if the change has no public one.
    """
    if entry.kind == Kind.DAWN:
        return f"the dawn of day {entry.day + 1}"
    if entry.kind == Kind.ADVANCE:
        return f"the days after day {entry.day}"
    events = EVERYONE.events(entry, change) or GMS.events(entry, change)
    first = min(events, key=lambda event: (not event.leads, event.quiet), default=None)
    if first is None:
        return "a change"
    said = _first_line(first)
    if isinstance(first, Corrected | Edited):
        # These say only that something was changed.
        lines = (_first_line(event) for event in events if not (event.leads or event.news))
        details = list(filter(None, lines))
        said += f" ({'; '.join(details[:2])})" if details else ""
    return clip(said, 120)


def _first_line(event: Event) -> str:
    if isinstance(event, ScoreChanged):
        return f"{event.label} {event.before} → {event.after}"
    return plain(words(event)).split("\n")[0].rstrip(".")


def summary(entry: Entry) -> str:
    """An entry in plain words, for GMs. As far as it can, it names what players know too."""
    change = min(
        entry.changes, key=lambda c: (c.events is None, c.reversal, not EVERYONE.knows(c.character))
    )
    whose = change.character.name if change.character and entry.kind not in DAWN_KINDS else ""
    return f"{whose} {gist(entry, change)}".strip()
