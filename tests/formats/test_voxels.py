"""Moving AI's voxel maps and their scenarios."""

import pytest

import gridpath as gp

MAP = "voxel 4 3 2\n1 0 0\n3 2 1\n"
SCENARIOS = "version 1\ncube.3dmap\n0 0 0 2 0 0 4.0 2.0\n0 1 0 1 2 1 1.73205081 1.000\n"


def write(folder, text=MAP, scenarios=SCENARIOS):
    (folder / "cube.3dmap").write_bytes(text.encode())
    (folder / "cube.3dmap.3dscen").write_bytes(scenarios.encode())
    return folder / "cube.3dmap", folder / "cube.3dmap.3dscen"


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff\n" + text.replace("\n", " \r\n") + "\r\n", str.rstrip])
def test_a_voxel_is_the_cell_z_y_x(tmp_path, saved):
    problems = gp.load_scenarios(write(tmp_path, saved(MAP), saved(SCENARIOS))[1])
    world = gp.load(problems.map_path)
    assert world.shape == (2, 3, 4)
    assert list(zip(*(world.layers["walk"] == 0).nonzero(), strict=True)) == [(0, 0, 1), (1, 2, 3)]
    assert problems.goals.tolist() == [[0, 0, 2], [1, 2, 1]]
    assert gp.Pathfinder(world).routes(problems.starts, problems.goals).costs == pytest.approx(problems.lengths)


def test_an_empty_map_and_a_legend(tmp_path):
    assert gp.load(write(tmp_path, "voxel 2 2 2")[0]).layers["walk"].all()
    assert gp.load(write(tmp_path)[0], {"@": 5}).layers["walk"][0, 0].tolist() == [1, 5, 1, 1]
    with pytest.raises(gp.FileFormatError, match="keys"):
        gp.load(write(tmp_path)[0], {"T": 5})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("4 3 2\n", "voxel X Y Z"),
        ("voxel 4 0 2\n", "no cells"),
        ("voxel 9999 9999 9999\n", "limit"),
        (MAP + "1 1\n", "line 4: expected"),
        ("voxel 4 3 2\n1 1\n", "line 2: expected"),
        (MAP + "1 1 1.5\n", "line 4: expected"),
        (MAP + "\n0 0 2\n", "line 5: the voxel 0 0 2 is off a map of 4 × 3 × 2"),
        (MAP + "-1 0 0\n", "line 4: the voxel -1"),
    ],
)
def test_a_broken_map(tmp_path, text, message):
    with pytest.raises(gp.GridpathError, match=message):
        gp.load(write(tmp_path, text)[0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version 1\ncube.3dmap\n", "no scenario"),
        (SCENARIOS.replace("cube.3dmap\n", ""), "line 2: expected the name"),
        (SCENARIOS + "0 0 0 1 1 1\n", "line 5: expected"),
        (SCENARIOS + "0 0 0 1 1 2 1 1\n", "line 5: the voxel 1 1 2 is off"),
        (SCENARIOS + "0 0 0 1 1 1 nan 1\n", "line 5: the length"),
    ],
)
def test_broken_scenarios(tmp_path, text, message):
    with pytest.raises(gp.FileFormatError, match=message):
        gp.load_scenarios(write(tmp_path, scenarios=text)[1])
