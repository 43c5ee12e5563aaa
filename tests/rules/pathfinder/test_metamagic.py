import pytest

from bot.core.errors import Refusal
from bot.rules.pathfinder.metamagic import parse_feats, suggest_feats
from tests.rules.pathfinder.casters import mira


@pytest.mark.parametrize(
    ("names", "cost"),
    [
        ("Merciful", 0),
        ("Enlarge Extend Silent Still Bouncing Disruptive Ectoplasmic Elemental Focused", 1),
        ("Intensified Lingering Selective Flaring Piercing Rime Toppling", 1),
        ("Empower Persistent Sickening Thundering Burning Concussive Thanatopic Threnodic", 2),
        ("Maximize Widen Dazing Echoing", 3),
        ("Quicken", 4),
    ],
)
def test_each_feat_adds_its_levels(names, cost):
    assert parse_feats(names) == tuple((name, cost) for name in names.split())


@pytest.mark.parametrize(
    ("typed", "levels"),
    [
        ("Quicken Spell, empowered", [4, 2]),
        ("maximised and stilled", [3, 1]),
        ("Heighten Spell (+2); reach 3", [2, 3]),
        ("extend, +2", [1, 2]),
        ("Empower +2", [2]),
    ],
)
def test_feats_are_read_as_players_type_them(typed, levels):
    assert [feat.levels for feat in parse_feats(typed)] == levels


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("reach 4", "from 1 to 3"),
        ("heighten", "from 1 to 9"),
        ("quicken 2", r"always \+4"),
        ("empowr", "Did you mean Empower"),
        ("+100", "from 0 to 99"),
    ],
)
def test_an_impossible_feat_is_refused_with_the_reason(typed, reason):
    with pytest.raises(Refusal, match=reason):
        parse_feats(typed)


def test_a_feat_cannot_be_both_owned_and_borrowed():
    with pytest.raises(Refusal, match="only once"):
        mira({"seduction": "on"}).do("cast", level=1, metamagic="still", seduction="still")


def test_autocomplete_finishes_the_last_feat_and_offers_none_twice():
    world = mira().world
    assert suggest_feats("Quicken, emp", world, None) == ["Quicken, Empower"]
    assert "Empower, Empower" not in suggest_feats("Empower, e", world, None)
