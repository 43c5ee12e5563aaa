"""A message to be sent, built within Discord's limits."""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import discord

from bot.core.text import clip, size
from bot.service.ledger.summaries import plain
from bot.ui import mentions

# An embed's description takes 4,096 characters. Discord counts an emoji as two.
BODY_LIMIT = 4000
PAGE_LIMIT = 3400
PAGE_LINES = 40
FILE_LIMIT = 9 * 2**20
# Some Markdown readers would take the line after a quotation or a list as part of it.
_AFTER_BLOCK = re.compile(r"^[>-] .*\n(?![>-] |\n)", re.MULTILINE)
COLOUR = 0x8E6BD8
Item = discord.ui.Item[discord.ui.View]
ButtonRow = Sequence[Item]


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes
    alt: str | None = None


@dataclass
class Reply:
    embed: discord.Embed | None = None
    text: str | None = None
    private: bool = True
    rows: Sequence[ButtonRow] = ()
    files: list[Upload] = field(default_factory=list)
    pings: Sequence[int] = ()
    role_pings: Sequence[int] = ()
    # Follows it, for the caller alone.
    aside: "Reply | None" = None
    # Opens before it, if it answers a typed command in time.
    form: discord.ui.Modal | None = None
    # Nothing was done, so a button that led to it is still good.
    refused: bool = False
    # Draws its chart, as a PNG and its description. That is slow, so the sender has a worker do it.
    chart: Callable[[], tuple[bytes, str]] | None = None

    def arguments(self) -> dict[str, Any]:
        """As discord.py's `send` methods take them."""
        found: dict[str, Any] = {
            "content": self.text and mentions.in_text(self.text),
            "embeds": [mentions.in_embed(self.embed)] if self.embed else [],
            "files": [
                discord.File(io.BytesIO(file.data), file.name, description=file.alt)
                for file in self.files
            ],
            "allowed_mentions": discord.AllowedMentions(
                everyone=False,
                roles=[discord.Object(role) for role in self.role_pings],
                users=[discord.Object(user) for user in self.pings],
            ),
        }
        return found | ({"view": view_of(self.rows)} if any(self.rows) else {})

    def in_place(self) -> dict[str, Any]:
        """As discord.py's `edit` methods take them, to replace all that a message holds."""
        arguments = {"view": None} | self.arguments()
        arguments["attachments"] = arguments.pop("files")
        return arguments


def view_of(rows: Iterable[ButtonRow]) -> discord.ui.View:
    """Clicks are routed by their ids, so the view is stopped and discord.py never keeps it."""
    view = discord.ui.View(timeout=None)
    # Discord refuses a message with one id twice, as when two notices have the same remedy.
    seen = set()
    for number, row in enumerate(filter(None, rows)):
        for item in row:
            if (key := getattr(item, "custom_id", None) or item) not in seen:
                seen.add(key)
                item.row = number
                view.add_item(item)
    view.stop()
    return view


def fit(text: str, limit: int) -> str:
    while size(text) > limit:
        text = clip(text, len(text) - (size(text) - limit + 1) // 2)
    return text


def pages(lines: Iterable[str], limit: int = PAGE_LIMIT, most: int = PAGE_LINES) -> list[list[str]]:
    """Lines in runs that each fit an embed. There is always at least one run."""
    runs: list[list[str]] = [[]]
    room = limit
    for line in lines:
        line = fit(line, limit - 1)
        if size(line) >= room or len(runs[-1]) >= most:
            runs.append([])
            room = limit
        runs[-1].append(line)
        room -= size(line) + 1
    return runs


def card(
    lines: Sequence[str],
    *,
    title: str | None = None,
    footer: str | None = None,
    private: bool = True,
    rows: Sequence[ButtonRow] = (),
) -> Reply:
    """One embed. What does not fit is attached. The title is Markdown, and the footer is not."""
    reply = Reply(private=private, rows=rows)
    body = "\n".join(lines)
    spaced = _AFTER_BLOCK.sub("\\g<0>\n", body)
    body = spaced if size(spaced) <= BODY_LIMIT else body
    if size(body) > BODY_LIMIT:
        reply.files.append(as_text("details.txt", lines))
        body = "\n".join([*pages(lines, BODY_LIMIT - 50, 200)[0], "… The whole is attached."])
    reply.embed = discord.Embed(title=title and fit(title, 256), description=body, colour=COLOUR)
    if footer:
        reply.embed.set_footer(text=footer)
    return reply


def as_text(name: str, lines: Iterable[str]) -> Upload:
    text = "\n".join(map(plain, lines)).encode()
    fits = len(text) <= FILE_LIMIT
    return Upload(name, text if fits else text[: text.rindex(b"\n", 0, FILE_LIMIT)])


def note(text: str, *, private: bool = True, rows: Sequence[ButtonRow] = ()) -> Reply:
    return Reply(text=fit(text, 2000), private=private, rows=rows)


def with_chart(reply: Reply, png: bytes, alt: str) -> Reply:
    reply.files.append(Upload("chart.png", png, alt))
    if reply.embed:
        reply.embed.set_image(url="attachment://chart.png")
    return reply
