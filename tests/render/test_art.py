import base64
import io
import json

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

import gridpath as gp

ROWS, COLS, SIDE = 4, 6, 20
COLOURS = np.random.default_rng(0).integers(0, 256, (ROWS, COLS, 3), np.uint8)
ART = COLOURS.repeat(SIDE, axis=0).repeat(SIDE, axis=1)  # each cell has a colour of its own
ROOM = gp.World(np.ones((ROWS, COLS)))


def pixels(*things, **options):
    return np.asarray(Image.open(io.BytesIO(gp.to_png(*things, labels=False, **options)))).astype(int)


def at_each_cell(image, rows=ROWS, cols=COLS, share=0.5):
    down, across = ((np.arange(cells) + share) * side / cells for cells, side in zip((rows, cols), image.shape))  # noqa: B905
    return image[np.ix_(down.astype(int), across.astype(int))]


def battle_map(path, picture, size=(COLS, ROWS), **rest):
    resolution = {"map_origin": {"x": 46, "y": 41}, "map_size": dict(zip("xy", size, strict=True))}
    Image.fromarray(picture).save(buffer := io.BytesIO(), "PNG")
    document = {"resolution": resolution, "image": base64.b64encode(buffer.getvalue()).decode()}
    path.write_text(json.dumps(document | rest))
    return path


@pytest.mark.parametrize("share", [0.15, 0.85])
@pytest.mark.parametrize("size", [120, 2048])
def test_each_cell_shows_its_own_part_of_the_art(share, size):
    assert abs(at_each_cell(pixels(ROOM, art=ART, size=size), share=share) - COLOURS).max() <= 2


def test_art_comes_from_a_file_an_image_or_a_battle_map(tmp_path):
    Image.fromarray(ART).save(tmp_path / "art.png")
    sources = (
        tmp_path / "art.png",
        Image.fromarray(ART),
        battle_map(tmp_path / "a.dd2vtt", ART),
        gp.load_art(ART),
        [ART],
    )
    assert {gp.to_png(ROOM, art=source) for source in sources} == {gp.to_png(ROOM, art=ART)}


def test_a_window_cuts_the_art_too():
    assert (at_each_cell(pixels(ROOM, art=ART, window=np.s_[1:3, 2:]), 2, 4) == COLOURS[1:3, 2:]).all()


def test_a_box_says_where_the_map_is():
    framed = np.pad(ART, ((7, 50), (31, 2), (0, 0)))
    with pytest.raises(gp.InvalidValueError, match=r"153 x 137 pixels.*box="):
        gp.to_png(ROOM, art=framed)
    assert (at_each_cell(pixels(ROOM, art=gp.load_art(framed, (31, 7, 151, 87)))) == COLOURS).all()
    shifted = at_each_cell(pixels(ROOM, art=gp.load_art(ART, (-SIDE, 0, 5 * SIDE, 4 * SIDE))))
    assert (shifted[:, 0] == 255).all() and (shifted[:, 1:] == COLOURS[:, :-1]).all()


def test_a_battle_map_that_ends_in_half_a_cell(tmp_path):
    path = battle_map(tmp_path / "a.uvtt", ART[:, : -SIDE // 2], size=(COLS - 0.5, ROWS))
    image = pixels(gp.load(path), art=path)
    assert (at_each_cell(image, share=0.25) == COLOURS).all() and (at_each_cell(image, share=0.75)[:, -1] == 255).all()


def test_a_battle_maps_walls_lie_on_those_of_its_picture(tmp_path):
    picture = np.full_like(ART, 200)
    picture[:, 2 * SIDE - 5 : 2 * SIDE + 5] = (255, 0, 0)
    path = battle_map(tmp_path / "a.dd2vtt", picture, line_of_sight=[[{"x": 48, "y": 41}, {"x": 48, "y": 45}]])
    line = pixels(gp.load(path), art=path)[30]
    painted, drawn = np.flatnonzero((line == (255, 0, 0)).all(axis=1)), np.flatnonzero(line.sum(axis=1) < 150)
    assert painted.min() < drawn.min() and painted.mean() == pytest.approx(drawn.mean(), abs=1)


@pytest.mark.parametrize("grid", ["odd-r", "even-q"])
def test_hexagons_lie_on_art_of_hexagons(grid):
    rules, window = gp.PLAIN.variant(grid=grid), np.s_[1:, 3:]
    islands = gp.World(np.random.default_rng(1).integers(0, 2, (7, 8)), rules=rules)
    art, own = pixels(islands).astype(np.uint8), pixels(islands, window=window, size=160)
    over = pixels(gp.World(np.ones((7, 8)), rules=rules), art=art, window=window, size=160)
    assert over.shape == own.shape and (abs(over - own).max(axis=2) < 40).mean() > 0.85


def test_results_and_terrain_show_over_the_art_and_it_shows_through():
    room = gp.World.from_text("\n".join([".....~"] * ROWS))
    area = gp.Pathfinder(room).reach((0, 0), 1)
    light, dark = (at_each_cell(pixels(area, art=np.full_like(ART, grey)), share=0.12) for grey in (200, 100))
    assert np.argwhere((light != 200).any(axis=2)[:, :-1]).tolist() == [[0, 0], [0, 1], [1, 0]]
    assert (light[:, -1] != 200).any(axis=1).all() and (light > dark).all()


def test_each_level_has_its_own_art_or_none():
    tower = gp.World(np.ones((2, ROWS, COLS)))
    assert (at_each_cell(pixels(tower, art=[None, ART], window=np.s_[1:, :, :])[-ROWS * 72 :]) == COLOURS).all()
    assert gp.to_png(tower, art=[None, ART], window=np.s_[:1, :, :]) == gp.to_png(tower, window=np.s_[:1, :, :])
    assert gp.to_png(tower, art=[None, ART]) != gp.to_png(tower, art=[ART, None])
    with pytest.raises(gp.InvalidValueError, match="has 2, not 1"):
        gp.to_png(tower, art=ART)


def test_art_on_a_map_that_is_shrunk():
    image = pixels(gp.World(np.ones((ROWS * 100, COLS * 100))), art=ART, size=100)
    assert abs(at_each_cell(image) - COLOURS).max() <= 2


def test_art_in_a_figure():
    ax = gp.plot(ROOM, art=ART, window=np.s_[1:, 2:], ax=FigureCanvasAgg(Figure()).figure.subplots())
    ax.figure.canvas.draw()
    image = np.asarray(ax.figure.canvas.buffer_rgba())
    x, y = ax.transData.transform((4, 2))
    assert image[int(len(image) - y), int(x), :3].tolist() == COLOURS[2, 4].tolist()


def test_transparency_is_white_and_deep_greys_are_scaled():
    assert (at_each_cell(pixels(ROOM, art=np.zeros((ROWS, COLS, 4), np.uint8))) == 255).all()
    assert (at_each_cell(pixels(ROOM, art=Image.fromarray(np.full((ROWS, COLS), 257 * 90, np.uint16)))) == 90).all()


@pytest.mark.parametrize(
    ("image", "message"), [("", "no picture"), ("abcde", "not base64"), ("abcd", "image: .*not a picture"), (3, "text")]
)
def test_a_battle_map_with_no_good_picture(tmp_path, image, message):
    with pytest.raises(gp.FileFormatError, match=rf"a\.uvtt: .*{message}"):
        gp.load_art(battle_map(tmp_path / "a.uvtt", ART, image=image))


def test_the_art_of_another_battle_map_is_refused(tmp_path):
    with pytest.raises(gp.InvalidValueError, match=r"\(4, 6\), not \(8, 12\)"):
        gp.to_png(gp.World(np.ones((8, 12))), art=battle_map(tmp_path / "a.uvtt", ART))


@pytest.mark.parametrize(
    ("source", "box"),
    [
        *((source, None) for source in (True, ART / 255, ART[..., :2], ART[:0], "missing.png", __file__)),
        *((ART, box) for box in (5, "abcd", (0, 0, 9), (9, 0, 0, 9), (0, 0, np.inf, 9), (0, 0, np.nan, 9))),
    ],
)
def test_bad_art_is_refused(source, box):
    with pytest.raises(gp.GridpathError):
        gp.load_art(source, box)
