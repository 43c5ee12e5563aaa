"""Markdown's tables, and the words that its links and emphasis show."""

import re

from markdown_it import MarkdownIt

from bot.core.tables.limits import MAX_COLUMNS, MAX_TEXT
from bot.intake.tables.acting import has_dice
from bot.intake.tables.formats.markup import marked


def _shared(parser: MarkdownIt) -> MarkdownIt:
    """Its first use lists its rules, and its first link fills the tables that escape addresses.

    A second thread could find those half made, so both are done before there is one.
    """
    parser.parse("<a1:b>")
    return parser


def block_parser(*blocks: str) -> MarkdownIt:
    """Finds those kinds of block, and reads nothing inside them."""
    return _shared(MarkdownIt("zero").enable(blocks).disable("inline"))


# Pasted tables are often indented, which would make them code.
_PARSER = _shared(MarkdownIt("commonmark").enable("table").disable("code"))
_BLOCKS = block_parser("table", "blockquote", "heading", "list")
_MOST_BRACKETS = 60
_MARKUP = re.compile(r"[*_`\[<&\\]")
# Obsidian's links: [[Note#Part|shown]], or the note's own name.
_WIKI_LINK = re.compile(r"!?\[\[(?:[^\[\]|]*\|([^\[\]]+)|(?:[^\[\]|/]*/)*([^\[\]|]+))\]\]")
# The parser takes no link whose path has a space.
_NOTE_LINK = re.compile(r"!?\[([^\[\]]+)\]\([^()]{1,200}\.md(?:#[^()]*)?\)")
_UNSPLIT = re.compile(r"\[\[[^\[\]]*\]\]|\[[^\[\]]*\]\([^()]*\)|`[^`]+`")
_PIPE = re.compile(r"(?<!\\)\|")
_TAG = re.compile(r"(?i)</?(?:(br|p|li|ul|ol|div)|[abisu]|em|strong|span|su[bp]|small)\b[^>]*>")
RULE = re.compile(r"[-:| \t>]*|(?=.*[-=]{3})[-+=:| ]+")


def plain(text: str, dice: bool = True) -> str:
    """What a reader of the page would see. With `dice`, marked dice stay marked."""
    # The parser is slow on runs of brackets.
    if len(text) > 5 * MAX_TEXT or text.count("[") > _MOST_BRACKETS or not _MARKUP.search(text):
        return text
    text = _WIKI_LINK.sub(lambda link: _linked_words(link, dice), text)
    text = _NOTE_LINK.sub(r"\1", text)
    # In "1d6*10 or 2*level" the stars multiply.
    text = re.sub(r"(?<=[\w)])\*(?=[\w(])", "&ast;", text)
    words = []
    for token in _PARSER.parseInline(text)[0].children or ():
        tag = _TAG.fullmatch(token.content) if token.type == "html_inline" else None
        # Obsidian's dice roller, as in `dice: 1d4|nodice`.
        if token.type == "code_inline" and token.content.startswith("dice:"):
            rolled = token.content.removeprefix("dice:").replace("&ast;", "*").strip()
            token.content = (dice and marked(rolled.partition("|")[0])) or rolled
        words.append((" " if tag[1] else "") if tag else token.content)
    return "".join(words)


def _linked_words(link: re.Match[str], dice: bool) -> str:
    """`[[1d4]]` is dice, and no link."""
    return link[1] or (link[0] if dice and has_dice(link[0]) else link[2].replace("#", " ").strip())


def piped_cells(line: str, dice: bool = True) -> list[str]:
    """The cells of a line with pipes in it, in a table or not."""
    return [plain(cell, dice) for cell in _split(line)]


def _split(line: str) -> list[str]:
    cells = _PIPE.split(_protected(line).strip().removeprefix("|"), maxsplit=MAX_COLUMNS)
    return [cell.strip().replace("\\|", "|") for cell in cells]


def _protected(line: str) -> str:
    """People seldom escape a pipe inside a link or code, though Markdown asks them to."""
    return _UNSPLIT.sub(lambda found: _PIPE.sub(r"\\|", found[0]), line)


def _is_rule(line: str) -> bool:
    return "|" in line and "-" in line and RULE.fullmatch(line) is not None


def longest_table(lines: list[str], dice: bool) -> dict[int, list[str]]:
    """Its rows by line, header first. Tables under the same header are parts of one."""
    if not any(map(_is_rule, lines)):
        return {}
    blocks = _BLOCKS.parse("\n".join(map(_protected, lines)))
    spans = {t.map[0]: t.map[1] for t in blocks if t.type == "table_open" and t.map}
    tables: dict[tuple[str, ...], dict[int, list[str]]] = {}
    table: dict[int, list[str]] = {}
    end = 0
    for at, written in enumerate(lines):
        line = written.lstrip("> \t")
        if at in spans:
            header, end = piped_cells(line, dice), spans[at]
            table = tables.setdefault(tuple(filter(None, header)), {at + 1: header})
        elif at >= end and any(map(_is_rule, lines[at + 1 : at + 2])):
            # The header of a table that is too broken to parse.
            table = {}
        # A table may go on after a blank line or a page break, and prose may follow it directly.
        elif ("|" in line if at < end else line.startswith("|")) and not RULE.fullmatch(line):
            table[at + 1] = piped_cells(line, dice)
    return max(tables.values(), key=len, default={})
