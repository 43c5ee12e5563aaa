"""The kept faces in the output of Avrae, of Dice Maiden and of `/roll`."""

import re
from collections.abc import Iterator

from bot.core.errors import Refusal
from bot.core.rolls.typed import PastedFace
from bot.core.text import quote
from bot.core.text.keyboards import DIE_LETTER

_DICE = rf"(?<!\w)(\d{{0,4}}){DIE_LETTER}(\d{{1,5}}|%)"
# "Request: [2d20 k1 + 8] Roll: [14, 4] Result: 22 Reason: Will", or "… = 22".
# Older versions put the request last.
_MAIDEN = re.compile(
    r"(?:request: ?(?P<request>[^:]{1,100}?) )?roll: ?(?P<faces>\[[-+\[\]\d~, ]{1,900}\](?:~~)?)"
    r"(?: ?[+-] ?\d{1,9}\b)*(?: rerolls: \d+)?(?: ?(?:result:|=) ?(?P<total>-?\d{1,9})\b)?"
    r"(?: reason:.*?(?=request:|roll:|$))?"
    r"(?(request)|(?: ?request: ?(?P<last>\[[^\]]{1,100}\]))?)"
)
# "2d20kh1 (~~4~~, 14) + 8 [wisdom] = 22", or "… Total: 22"
_AVRAE = re.compile(
    rf"(?:\b\d{{1,4}} ?[+-] ?){{0,4}}{_DICE}([a-z<>\d]{{0,20}}) ?[(\[]([\d~, ]+)[)\]]"
    r"(?: ?\[[^\]]{0,40}\]| ?[+-] ?-?\d+(?:\b|(?=total)))*"
    r"(?: ?(?:=|total:?|result:?) ?(?P<total>-?\d{1,9})\b)?"
)
_KEEP = re.compile(r"(kh|kl|k|pl|ph|dl|dh|d)(\d+)")
_IDLE = re.compile(r"(?:r[ro][<>]?|mi)\d+")
# What a copied message holds beside its roll: mentions, times and difficulties.
_TRIMMINGS = re.compile(r"<?@[!&]?\w+>?|\b\d\d?:\d\d\b|\b\d+/\d+/\d+\b(?=,? \d\d?:)|\bdc:? ?\d+")


def split_pasted(text: str) -> Iterator[str]:
    """Folded text as pasted faces, and the text around them that is more than a caption."""
    bare = text.replace("**", "").replace("'", "")
    found = list(_MAIDEN.finditer(bare)) or list(_AVRAE.finditer(bare))
    if not found:
        yield text
        return
    end = 0
    # The faces of one roll, which may be a sum of several kinds of dice.
    roll: list[PastedFace] = []
    for paste in found:
        between, end = bare[end : paste.start()], paste.end()
        yield _beyond_caption(between)
        faces = _maiden(paste) if paste.re is _MAIDEN else _avrae(paste)
        if between.strip() not in ("+", "-"):
            roll = []
        roll += faces
        for face in roll:
            face.added = face.sides != roll[0].sides
            face.total = int(paste["total"]) if paste["total"] else None
        yield from faces
    yield _beyond_caption(bare[end:])


def _beyond_caption(text: str) -> str:
    rest = _TRIMMINGS.sub(" ", text).strip()
    heading = rest.endswith((":", "!")) and rest[0].isalpha()
    if not re.search(r"\b\d*d[\d%]", rest) and (heading or not re.search(r"\b\d", rest)):
        return ""
    # "/ 2" is arithmetic here, and no second face.
    if re.match(r"[)/+]", rest) or rest.endswith(("+", "(")):
        raise _unreadable(rest)
    return rest


def _avrae(paste: re.Match[str]) -> list[PastedFace]:
    count, sides, modifiers, shown = paste.groups()[:4]
    if sides == "%":
        raise Refusal(
            "Avrae's `d%` is only the tens die. Roll `1d100`, or type what both dice make."
        )
    return _kept(paste[0], int(count or 1), int(sides), modifiers, shown)


def _maiden(paste: re.Match[str]) -> list[PastedFace]:
    groups = re.findall(r"\[([\d, ]+)\](?!~)", paste["faces"])
    request = paste["request"] or paste["last"]
    if not request:
        faces = re.findall(r"\d+", " ".join(groups))
        # With no request to say which dice counted, they must all have.
        if not faces or (faces[1:] and str(sum(map(int, faces))) != paste["total"]):
            raise _unreadable(paste[0])
        return [PastedFace(face) for face in faces]
    asked = re.findall(rf"{_DICE}((?: ?[a-z]+\d+)*)", request.partition("!")[0])
    if asked and asked[0][2] and len(groups) == len(asked) + 1:
        # The dropped dice are listed again, and copying has lost their strikethrough.
        del groups[1]
    if not asked or len(asked) != len(groups):
        raise _unreadable(paste[0])
    return [
        face
        for (count, sides, modifiers), shown in zip(asked, groups, strict=True)
        for face in _kept(
            paste[0], int(count or 1), int(sides.replace("%", "100")), modifiers.strip(), shown
        )
    ]


def _kept(paste: str, count: int, sides: int, modifiers: str, shown: str) -> list[PastedFace]:
    """Copied text loses its strikethrough, and then the notation must say which dice count."""
    # One strikethrough may span several faces, as when a die is rerolled and then dropped.
    spans = enumerate(shown.split("~~"))
    listed = [(at % 2, face) for at, span in spans for face in re.findall(r"\d+", span)]
    faces = [PastedFace.of(face, sides) for _, face in listed]
    # With no more faces than dice, nothing was rerolled. A face that was raised has an arrow.
    modifiers = _IDLE.sub("", modifiers) if len(faces) == count else modifiers
    keep = _KEEP.fullmatch(modifiers)
    if "~" in shown and not re.fullmatch(r"[^~]*(?:~~[^~]+~~[^~]*)+", shown):
        kept = []
    elif "~" in shown:
        kept = [face for face, (struck, _) in zip(faces, listed, strict=True) if not struck]
    elif count == 1 and re.fullmatch(r"(?:r[ro][<>]?\d+)+", modifiers):
        kept = faces[-1:]
    elif len(faces) == count and keep:
        number = int(keep[2]) if keep[1][0] == "k" else max(0, count - int(keep[2]))
        lowest = keep[1] in ("kl", "ph", "dh")
        places = sorted(range(count), key=lambda at: int(faces[at]), reverse=not lowest)
        kept = [faces[at] for at in sorted(places[:number])]
    elif len(faces) == count and re.fullmatch(r"(?:t\d+)?", modifiers):
        kept = faces
    else:
        kept = []
    if not kept:
        raise _unreadable(paste)
    if keep and (len(faces), len(kept)) == (2, 1):
        kept[0].pair = tuple(faces)
    return kept


def _unreadable(paste: str) -> Refusal:
    return Refusal(
        f"I cannot tell which faces count in {quote(paste)}. Type the natural rolls, such as `14`."
    )
