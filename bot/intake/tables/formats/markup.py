"""The HTML, links and inline rolls in the text of Foundry and Roll20."""

import html
import re
from collections.abc import Iterator, Mapping

from bot.core.tables import AGAIN, TableSpec
from bot.core.tables.acting import MOST_LEADS
from bot.core.tables.marked_dice import normalise
from bot.core.text import spell_key
from bot.intake.tables.acting import has_dice

_HTML = re.compile(r"(?i)</?(?:(p|br|div|li|h\d|t[dh])|[a-z][a-z0-9]*)\b[^<>]*>")
_INSIDE = r"(?:[^\[\]]|\[[^\[\]]*\])"
# @UUID[Item.abc]{Sword}, or [[/r 1d4]]{some}.
_LINK = re.compile(
    rf"(?:[@&](?P<kind>\w+)\[(?P<target>{_INSIDE}{{0,300}})\]"
    rf"|\[\[(?:/(?P<command>\w+) )?(?P<roll>{_INSIDE}{{0,300}})\]\])(?:\{{(?P<label>[^{{}}]*)\}})?"
)
# Other commands, such as /damage, are buttons for whenever they are needed.
_ROLLS = re.compile(r"(?:gm|b|blind|s|self|p|public)?r(?:oll)?")
_ROLL20_TABLE = re.compile(r" *(\d{0,3})t\[([^\[\]]+)\] *")
_ID = re.compile(r"[A-Za-z0-9]{16}\b")


def marked(dice: str, label: str = "") -> str:
    """Dice as a row marks them, with the words that were shown in their place. "" if no dice."""
    if not has_dice(marking := normalise(f"[[{dice.strip()}]]")):
        return ""
    bare = marking[2:-2]
    if bare in label:
        return label.replace(bare, marking, 1)
    # A note on dice that can be rolled, as in `2d6[fire]`, is no longer in their marking.
    notes = [note for note in re.findall(r"\[([^\[\]]+)\]", dice) if note not in marking]
    return f"{label} ({marking})" if label else " ".join([marking, *notes])


def unmarked(spec: TableSpec, markup: str, names: Mapping[str, str] = {}) -> str:
    """The words that a reader sees. `names` has the names of tables, by their ids."""
    return _LINK.sub(lambda link: _shown(spec, link, names), _without_html(markup)).strip()


def linked_tables(markup: str, names: Mapping[str, str] = {}) -> Iterator[str]:
    """The name of each table that the text links to, as often as it is rolled on."""
    for link in _LINK.finditer(_without_html(markup)):
        if rolled := _ROLL20_TABLE.fullmatch(link["roll"] or ""):
            yield from [rolled[2]] * min(int(rolled[1] or 1), MOST_LEADS + 1)
        elif link["kind"] == "RollTable" or "RollTable." in (link["target"] or ""):
            last = link["target"].rpartition(".")[2]
            yield names.get(last) or link["label"] or ("" if _ID.match(last) else last)


def lead_to(name: str, own: str) -> str:
    """A linked table as `then` names it, in the table called `own`."""
    return AGAIN if spell_key(name) == spell_key(own) else spell_key(name.replace(";", " "))


def _without_html(markup: str) -> str:
    return html.unescape(_HTML.sub(lambda tag: " " if tag[1] else "", markup))


def _shown(spec: TableSpec, link: re.Match[str], names: Mapping[str, str]) -> str:
    label = link["label"] or ""
    if link["target"] is None:
        words = label or re.sub(r"[\[\]#]", " ", link["roll"]).strip()
        if spec.first_format:
            return words
        if table := _ROLL20_TABLE.fullmatch(link["roll"]):
            return table[2]
        dice = marked(link["roll"], label) if _ROLLS.fullmatch(link["command"] or "r") else ""
        return dice or words
    if label:
        return label
    if link["kind"] in ("Check", "Damage", "Template"):
        # Pathfinder's settings, as in @Check[type:will|dc:15], read well enough as words.
        return re.sub(r"\btype:|[\[\]|:]", " ", link["target"]).strip()
    # With no label, a link ends in a name or in an id that only Foundry can look up.
    last = re.sub(r" \w+=\S*|^\w+=", "", link["target"].rpartition(".")[2])
    return names.get(last) or ("(link)" if _ID.match(last) else last)
