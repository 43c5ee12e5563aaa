"""Pacts with otherworldly beings (rule 16)."""

from typing import Literal

from bot.core.errors import Refusal
from bot.core.options import Options, name_option, option
from bot.core.system import Action
from bot.core.text import called, escape
from bot.rules.acks import events
from bot.rules.acks.sheet import AcksSheet, Sorcerer

NAMELESS = "a nameless power"


class PactOptions(Options):
    kind: Literal["lesser", "greater", "none"] = option("Lesser comes first; none ends a pact")
    being: str | None = name_option(
        "Who it is with", None, lambda typed, world, sheet: [sheet.being] if _bound(sheet) else []
    )


def _bound(sheet: AcksSheet | None) -> bool:
    return sheet is not None and sheet.pact != "none"


def pact(scene: Sorcerer, options: PactOptions) -> None:
    sheet = scene.sheet
    if options.kind == "none":
        if not _bound(sheet):
            raise Refusal("That character has no pact to end.")
        scene.tell(events.PactEnded(sheet.being))
        sheet.pact, sheet.being = "none", ""
        return
    if sheet.pact in (options.kind, "greater"):
        raise Refusal(
            f"That character already has a {sheet.pact} pact with **{escape(sheet.being)}**. "
            "`kind:none` ends it."
        )
    if options.kind == "greater":
        _require_lesser(sheet, options.being)
    if sheet.being in ("", NAMELESS):
        sheet.being = options.being or NAMELESS
    sheet.pact = options.kind
    scene.tell(events.PactMade(sheet.pact, sheet.being))


def _require_lesser(sheet: AcksSheet, being: str | None) -> None:
    needs = "A greater pact needs a lesser one with the same being"
    if not _bound(sheet):
        raise Refusal(f"{needs}. Start with `/acks pact kind:lesser`.")
    if being and sheet.being != NAMELESS and not called(being, [sheet.being]):
        raise Refusal(f"{needs}, and that character's is with **{escape(sheet.being)}**.")


PACT = Action(
    "pact", "Make a pact with an otherworldly being, to turn undead", PactOptions, pact, rolls=False
)
