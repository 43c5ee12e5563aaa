"""The cleansing ritual (rule 6)."""

from bot.core.errors import Refusal
from bot.core.options import Options
from bot.core.system import Action
from bot.rules.reddice import events
from bot.rules.reddice.corruption import Caster, roll_pool

GOLD_A_DIE = 100


def ritual(scene: Caster, options: Options) -> None:
    pool = scene.sheet.pool
    if not pool:
        raise Refusal("The pool is empty, so the ritual has nothing to cleanse. Marks stay anyway.")
    scene.tell(events.Ritual(pool, GOLD_A_DIE * pool))
    roll_pool(scene)
    # The caster lives until the GM says otherwise, so the pool does not wait for that.
    scene.set_pool(0)


RITUAL = Action("ritual", "Empty your pool, by rolling all of it one last time", Options, ritual)
