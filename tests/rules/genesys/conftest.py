import pytest

from bot.rules.genesys import GENESYS
from tests.bench import Bench


@pytest.fixture
def sorcerer():
    """Makes a sorcerer who rolls two proficiency dice and one ability die for spells."""

    def make(**fields):
        return Bench(GENESYS, **{"intellect": 3, "willpower": 2, "sorcery": 2} | fields)

    return make


@pytest.fixture
def tycho(sorcerer):
    return sorcerer()
