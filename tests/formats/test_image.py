import struct
import sys
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from file_samples import npy_bytes, walk, write
from PIL import Image

import gridpath as gp

COLOURS = np.array([[(255, 255, 255), (0, 0, 255)], [(0, 0, 0), (18, 52, 86)]], np.uint8)


def saved(folder, name, pixels, mode=None, **options):
    picture = Image.fromarray(np.asarray(pixels))
    (picture.convert(mode, palette=Image.Palette.ADAPTIVE) if mode else picture).save(folder / name, **options)
    return folder / name


@pytest.mark.parametrize(
    ("name", "mode"),
    [("a.png", "L"), ("a.png", "RGB"), ("a.png", "LA"), ("a.bmp", "L"), ("a.gif", "L"), ("a.pgm", "L")],
)
def test_brightness_is_speed(tmp_path, name, mode):
    assert walk(gp.load(saved(tmp_path, name, np.uint8([[255, 85, 0]]), mode))) == [[1, 3, 0]]


def test_deep_greys_keep_their_depth(tmp_path):
    greys = np.uint16([[65535, 1, 0]])
    pgm = write(tmp_path, "a.pgm", b"P5 3 1 65535\n" + greys.astype(">u2").tobytes())
    for path in (saved(tmp_path, "a.png", greys), saved(tmp_path, "a.tif", greys), pgm):
        assert walk(gp.load(path)) == [[1, 65535, 0]]


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_colours_go_through_the_legend(tmp_path, mode):
    legend = {"White": 1, (0, 0, 255): 2, 0: "#", "#123456": 4}
    assert walk(gp.load(saved(tmp_path, "a.png", COLOURS, mode), legend)) == [[1, 2], [0, 4]]


def test_transparency_is_a_colour_of_its_own(tmp_path):
    path = saved(tmp_path, "a.png", np.uint8([[(0, 0, 0, 255), (0, 0, 0, 0)]]))
    assert walk(gp.load(path, {"black": "#", "transparent": "."})) == [[0, 1]]
    with pytest.raises(gp.FileFormatError, match="pixel x 1, y 0: the colour 'transparent'"):
        gp.load(path)


def test_a_picture_is_turned_as_a_viewer_would_turn_it(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # a quarter turn clockwise
    assert walk(gp.load(saved(tmp_path, "a.png", np.uint8([[255, 0]]), exif=exif))) == [[1], [0]]


@pytest.mark.parametrize(
    ("legend", "message"),
    [
        (None, "pixel x 1, y 0: the colour '#0000ff' is not a grey"),
        ({"white": 1, "blue": 2, "black": 0}, "pixel x 1, y 1: the colour '#123456' is not in the legend"),
        ({"wall": 0}, "'wall' is not a colour"),
        ({(0, 0, 256): 0}, "is not a colour"),
    ],
)
def test_an_unexplained_colour_is_named(tmp_path, legend, message):
    with pytest.raises(gp.FileFormatError, match=message):
        gp.load(saved(tmp_path, "a.png", COLOURS), legend)


def test_broken_and_animated_pictures_are_refused(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (40, 40), np.uint8)
    with pytest.raises(gp.FileFormatError, match="truncated"):
        gp.load(write(tmp_path, "cut.png", saved(tmp_path, "a.png", noise).read_bytes()[:900]))
    with pytest.raises(gp.FileFormatError, match="not a picture"):
        gp.load(write(tmp_path, "text.png", "%!PS"))
    with pytest.raises(gp.FileFormatError, match="several frames"):
        gp.load(saved(tmp_path, "a.gif", noise, save_all=True, append_images=[Image.fromarray(noise.T)]))


@pytest.mark.parametrize("mode", ["L", "RGB"])
@pytest.mark.parametrize("quality", [50, 75, 95])
@pytest.mark.parametrize("density", [0.03, 0.5])
def test_a_jpeg_keeps_its_black_walls(tmp_path, mode, quality, density):
    is_wall = np.random.default_rng(0).random((60, 70)) < density
    is_wall[:, 7] = is_wall[20:45, 20:45] = True
    world = gp.load(saved(tmp_path, "a.jpg", np.uint8(~is_wall * 255), mode, quality=quality))
    assert np.array_equal(world.layers["walk"] == 0, is_wall)


def test_dark_floor_in_a_jpeg_stays_open(tmp_path):
    assert walk(gp.load(saved(tmp_path, "a.jpg", np.full((9, 9), 17, np.uint8))))[4][4] == 15


def test_a_jpeg_too_coarse_to_show_its_walls_is_refused(tmp_path):
    pixels = np.uint8((np.random.default_rng(0).random((60, 70)) < 0.9) * 255)
    with pytest.raises(gp.FileFormatError, match="too compressed"):
        gp.load(saved(tmp_path, "a.jpg", pixels, quality=10))


def test_loading_on_threads_leaves_warnings_alone(tmp_path):
    noise = np.random.default_rng(0).integers(255, size=(300, 300), dtype=np.uint8)
    paths = [saved(tmp_path, "a.png", noise), write(tmp_path, "a.npy", npy_bytes(noise))]
    before = list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(gp.load, paths * 24))
    assert warnings.filters == before


@pytest.mark.parametrize("action", ["ignore", "error"])
@pytest.mark.parametrize("side", [12_000, 100_000])
def test_a_huge_declared_picture_is_refused(tmp_path, side, action):
    warnings.simplefilter(action)
    data = saved(tmp_path, "a.png", np.uint8([[0]])).read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(gp.LimitError, match="limit"):
        gp.load(write(tmp_path, "a.png", data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]))


def test_without_pillow_the_error_gives_the_command(tmp_path, monkeypatch):
    path = saved(tmp_path, "a.png", COLOURS)
    monkeypatch.setitem(sys.modules, "PIL.Image", None)
    with pytest.raises(gp.MissingExtraError, match=r"pip install .*\[images\]"):
        gp.load(path)
