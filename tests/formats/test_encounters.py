import json

import numpy as np
import pytest
from PIL import Image

import gridpath as gp

HEAD = 'map = "cave.txt"\n'
CAVE = "....+.\n....#.\n...+..\n"


@pytest.fixture
def load(tmp_path):
    """Load an encounter from a folder that holds some maps."""
    (tmp_path / "cave.txt").write_text(CAVE)
    line = [{"x": 2, "y": 0}, {"x": 2, "y": 2}]
    hall = {"resolution": {"map_size": {"x": 4, "y": 2}}, "portals": [{"bounds": line, "closed": True}]}
    (tmp_path / "hall.uvtt").write_text(json.dumps(hall))

    def loaded(text, **options):
        (tmp_path / "fight.toml").write_bytes(text.encode())
        return gp.load_encounter(tmp_path / "fight.toml", **options)

    return loaded


def test_creatures_are_placed_and_have_their_movers(load):
    fight = load(
        HEAD
        + """
        [movers.goblin]
        mov = 1
        team = "raiders"
        mode_speeds = { climb = 20, swim = 5 }
        [creatures]
        ogre = { at = "0,0", size = 2, speed = 40, teleport = { range = 10 } }
        snik = { at = [2, 0], mover = "goblin", speed = 25, mode_speeds = { swim = 10 } }
        goblin = { at = "(2, 0)", share = true }
        """
    )
    assert [(each.cell, each.size, each.team) for each in fight.world.creatures.values()] == [
        ((0, 0), 2, None),
        ((2, 0), 1, "raiders"),
        ((2, 0), 1, "raiders"),
    ]
    assert fight.movers == {
        "ogre": gp.Mover(40, size=2, teleport=gp.Teleport(10)),
        "snik": gp.Mover(25, team="raiders", mode_speeds={"climb": 20, "swim": 10}),
        "goblin": gp.Mover(40, team="raiders", mode_speeds={"climb": 20, "swim": 5}),
    }


def test_patches_replace_or_change_terrain_in_order(load):
    world = load(
        HEAD
        + """
        [legend]
        b = 4
        [[terrain]]
        cells = ["0,:3", [1, 0]]
        as = "Water"
        [[terrain]]
        cells = "0,2"
        as = "b"
        [[terrain]]
        cells = "0,1:"
        tags = ["difficult"]
        danger = 3
        [[terrain]]
        cells = [2, 1]
        costs = { walk = 7 }
        checks = { walk = 12 }
        [[terrain]]
        cells = "2,2"
        as = 2.5
        """
    ).world
    assert world.layers["walk"].tolist() == [[0, 0, 4, 1, 1, 1], [0, 1, 1, 1, 0, 1], [1, 7, 2.5, 1, 1, 1]]
    assert np.argwhere(world.layers["swim"]).tolist() == [[0, 0], [0, 1], [1, 0]]
    assert world.danger[0].tolist() == [0, 3, 3, 3, 3, 3] and world.tags["difficult"].sum() == 5
    assert (world.checks["walk"][2, 1], world.layers["fly"][2, 1], world.tags["door"][0, 4]) == (12, 1, True)


@pytest.mark.parametrize(("doors", "closed"), [('"0,4"', [[2, 3]]), ("[[0, 4], [2, 3]]", []), ('":,:"', [])])
def test_door_cells_open(load, doors, closed):
    assert np.argwhere(load(f"{HEAD}open_doors = {doors}").world.tags["door"]).tolist() == closed


@pytest.mark.parametrize(
    ("doors", "opened"), [('[["0,2", "0,1"]]', 1), ("[[[0, 1], [0, 2]]]", 1), ('"0,1"', 2), ('":,1"', 4)]
)
def test_thin_doors_open(load, doors, opened):
    world = load(f'map = "hall.uvtt"\nopen_doors = {doors}').world
    assert list(world.doors.values()).count(False) == opened
    assert gp.Pathfinder(world).route((0, 0), (0, 3)).cost == 3


def test_rules_and_legends_are_tables_or_files_and_can_be_overridden(load, tmp_path):
    (tmp_path / "game.toml").write_text('[rules]\npreset = "teriock"\n[legend]\n"+" = 3\n"#" = 2\n')
    assert load(HEAD).world.rules == gp.PLAIN
    assert load(HEAD + 'rules = "Squares"').world.rules == gp.SQUARES
    assert load(HEAD + '[rules]\ndiagonals = "none"').world.rules == gp.PLAIN.variant(diagonals="none")
    text = HEAD + 'rules = "game.toml"\nlegend = "game.toml"'
    assert load(text).world.rules == gp.TERIOCK
    world = load(text, legend={"#": 5}, rules=gp.SQUARES).world
    assert (world.rules, world.layers["walk"][:2, 4].tolist()) == (gp.SQUARES, [3, 5])


def test_a_saved_worlds_creatures_keep_what_is_not_given(load, tmp_path):
    camp = gp.World(np.ones((2, 6)), rules=gp.SQUARES)
    for col, name in ((0, "ogre"), (2, "troll"), (4, "ettin")):
        camp.place(name, (0, col), team=1, size=2)
    camp.save(tmp_path / "camp.npz")
    fight = load('map = "camp.npz"\n[movers.ettin]\nspeed = 5\n[creatures]\nogre.at = "0,2"\ntroll.at = "0,0"')
    assert (fight.world.rules, fight.world.creatures["ogre"].cell) == (gp.SQUARES, (0, 2))
    assert (fight.movers["ogre"], fight.movers["ettin"]) == (gp.Mover(size=2, team=1), gp.Mover(5, size=2, team=1))


def test_art_is_read_when_it_is_asked_for(load, tmp_path):
    assert load(HEAD).art is None and load('map = "hall.uvtt"').art is None
    fight = load(HEAD + 'art = "cave.png"\nart_box = [1, 1, 7, 4]')
    Image.new("RGB", (9, 9)).save(tmp_path / "cave.png")
    assert [(art.image.size, art.box) for art in fight.art] == [((9, 9), (1, 1, 7, 4))]


def test_a_map_is_not_an_encounter(tmp_path):
    (tmp_path / "cave.txt").write_text("..")
    with pytest.raises(gp.FileFormatError, match="a map is read by load"):
        gp.load_encounter(tmp_path / "cave.txt")


def test_a_file_from_windows(load):
    text = "\ufeffmap = '.\\cave.txt'  \r\n[creatures.'Zoë']\r\nat = ' 1 , 2 '\r\n\r\n"
    assert load(text).world.creatures["Zoë"].cell == (1, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rules = 'squares'", "'map' is missing"),
        ("map = 3", "map: it must be a name in quotes"),
        ("map = cave.txt", "broken TOML.*line 1.*a word or a path needs quotes"),
        ('map = "C:\\Users\\cave.txt"', "in place of a backslash"),
        ("[creatures]\nogre = { at = 3,4 }", "line 2.*a cell or a block needs quotes"),
        ("tumble = True", "lower case"),
        ("size = 2\nsize = 3\n", r"broken TOML.*\)$"),
        ("map = 'fight.toml'", r"map: .*fight\.toml: .*load_encounter"),
        ("map = 'none.txt'", r"map: .*none\.txt: cannot read"),
        *(
            (HEAD + text, message)
            for text, message in [
                ("creature = {}", "Unknown key 'creature'. Did you mean 'creatures'"),
                ("rules = 'sqares'", "rules: .*Did you mean 'squares'"),
                ("rules = 5", "rules: it must be"),
                ("[rules]\ncorners = 'x'", "rules: Unknown corner rule"),
                ("[legend]\nx = 'y'", "legend: .*'x'"),
                ("art = ['a.png', 'b.png']", "art: .*has 1, not 2"),
                ("art_box = [1, 2]", r"art_box is \[1, 2\]"),
                ("open_doors = '0,0'", r"open_doors: there is no door at '0,0'; the nearest is at \(2, 3\)"),
                ("open_doors = [['0,0', '0,1']]", r"open_doors: there is no door between \(0, 0\) and \(0, 1\)"),
                ("open_doors = true", "open_doors: True is not a cell"),
                ("[creatures.a]\nat = '0,0'\nopen_doors = '0,4'", "'open_doors' is under a .heading.; move it"),
                ("terrain = 3", r"\[\[terrain\]\]"),
                ("[[terrain]]\nas = '~'", "number 1: 'cells' is missing"),
                ("[[terrain]]\ncells = '0,0'", "number 1: it changes nothing"),
                ("[[terrain]]\ncells = '0,0'\nas = '~'\n[[terrain]]\ncell = 1", "number 2: .*Did you mean 'cells'"),
                ("[[terrain]]\ncells = '0:4,0'\nas = '~'", "cells: '0:4,0' runs off the map"),
                ("[[terrain]]\ncells = '1:1,0'\nas = '~'", "cells: '1:1,0' holds no cell"),
                ("[[terrain]]\ncells = '0:1'\nas = '~'", "cells: '0:1' is not a block"),
                ("[[terrain]]\ncells = '0-1,0'\nas = '~'", "cells: '0-1,0' is not a cell"),
                ("[[terrain]]\ncells = '0,0'\nas = 'lava'", "as: Unknown terrain 'lava'"),
                ("[[terrain]]\ncells = '0,0'\nas = -1", "as: "),
                ("[[terrain]]\ncells = '0,0'\ntags = ['dificult']", "tags: .*Did you mean 'difficult'"),
                ("[[terrain]]\ncells = '0,0'\ncosts = { sail = 1 }", "costs: Unknown mode 'sail'"),
                ("[[terrain]]\ncells = '0,0'\ndanger = -1", "number 1: danger is -1"),
                ("[[creatures]]\nname = 'a'", r"'creatures' must .*\[creatures\.ogre\]"),
                ("[creatures.a]\nspeed = 1", "creatures.a: 'at' is missing"),
                ("[creatures.a]\nat = '9,9'", "creatures.a: at: .*off the map"),
                ("[creatures.a]\nat = [0.5, 1]", "creatures.a: at: "),
                ("[creatures.a]\nat = '1,4'", "creatures.a: at: 'a' does not fit"),
                ("[creatures]\na.at = '0,0'\nb.at = '0,0'", "creatures.b: at: .*with 'a'. Give it share = true"),
                ("[creatures.a]\nat = '0,0'\nsped = 1", "creatures.a: .*Did you mean 'speed'"),
                ("[creatures.a]\nat = '0,0'\nsize = 'large'", "creatures.a: size must be a number"),
                ("[creatures.a]\nat = '0,0'\nmode_speeds.swin = 1", "creatures.a: .*Did you mean 'swim'"),
                ("[movers.orc]\n[creatures.a]\nat = '0,0'\nmover = 'ork'", "creatures.a: .*Did you mean 'orc'"),
                ("[movers.orc]\nspeed = -1", "movers.orc: speed is -1"),
            ]
        ),
    ],
)
def test_mistakes_name_the_key_and_the_cause(load, text, message):
    with pytest.raises((gp.FileFormatError, gp.FileAccessError), match=rf"fight\.toml: .*{message}"):
        load(text)
