"""A page of prose with lists in it, and which of its lines may be the table."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.core.text import count
from bot.intake.tables.formats.markdown import block_parser
from bot.intake.tables.numbering import BULLET, numbered, unbullet

_PARSER = block_parser("blockquote", "fence", "heading", "lheading", "hr", "list")
_FRONT_MATTER = re.compile(r"---\n[\w-]+:.*\n(?:.*\n){0,50}?---(?=\n)")
_END_OF_SENTENCE = re.compile(r"[.!?:…。！？：][\W_]{0,4}$")
_LISTS_OFFERED = 3


class Page(NamedTuple):
    # Each way to read it, by its label, as the page with every other line blanked.
    lists: dict[str, str]
    # Whether the lines around the lists might be rows too.
    doubtful: bool


class _List(NamedTuple):
    lines: range
    items: int


def page_of(lines: Sequence[str]) -> Page | None:
    """None unless it has both lists and paragraphs."""
    lists, paragraphs, headed = _blocks(lines)
    long = [found for found in lists if found.items > 1]
    items = sum(found.items for found in long)
    # Rows that each have a paragraph under them are lists of one, and `3-6 Gills` is a paragraph.
    rows_outside = any(numbered(first) or "\t" in first.strip() for first, *_ in paragraphs)
    if rows_outside or not paragraphs or items <= len(lists) - len(long):
        return None

    def only(*kept: _List) -> str:
        wanted = {at for found in kept for at in found.lines}
        return "\n".join(line if at in wanted else "" for at, line in enumerate(lines))

    if long[1:]:
        ways = {f"All {count(len(long), 'list')}": only(*long)}
        for found in sorted(long, key=lambda found: -found.items)[:_LISTS_OFFERED]:
            ways[f"The list at line {found.lines.start + 1}"] = only(found)
    else:
        ways = {"Only the list": only(*long)}
    like_rows = sum(len(paragraph) for paragraph in paragraphs if not _is_prose(paragraph))
    like_a_page = headed or (len(paragraphs) <= items and any(map(_is_prose, paragraphs)))
    return Page(ways, like_rows > 1 or not like_a_page)


def _blocks(lines: Sequence[str]) -> tuple[list[_List], list[Sequence[str]], bool]:
    """The outermost lists and paragraphs, and whether there is a heading."""
    text = "\n".join(_as_markdown(line) for line in lines)
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    lists: list[_List] = []
    paragraphs: list[Sequence[str]] = []
    headed = False
    for token in _PARSER.parse(text):
        start, end = token.map or (0, 0)
        if token.type == "list_item_open" and token.level == 1:
            lists[-1] = lists[-1]._replace(items=lists[-1].items + 1)
        elif token.type.endswith("list_open") and not token.level:
            lists.append(_List(range(start, end), 0))
        elif token.type == "paragraph_open" and not token.level:
            paragraphs.append(lines[start:end])
        headed |= token.type == "heading_open"
    return lists, paragraphs, headed


def _as_markdown(line: str) -> str:
    """Markdown knows neither `•` nor `1、`."""
    if line[:1].isspace():
        return line
    row = numbered(line)
    return f"- {unbullet(line)}" if BULLET.match(line) or (row and row.mark) else line


def _is_prose(paragraph: Sequence[str]) -> bool:
    """Wrapped prose ends with a sentence's end, and seldom has one at the end of every line."""
    ends = [bool(_END_OF_SENTENCE.search(line[-10:].rstrip())) for line in paragraph]
    return ends[-1] and not (len(ends) > 2 and all(ends))
