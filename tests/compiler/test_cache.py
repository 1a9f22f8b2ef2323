"""The cache lasts between runs, notices what matters, and survives damage."""

import os
import sys
import zipfile

import pytest
from numba import config
from toy_project import PACKAGE, USE_BOTH, ToyProject, printed_by

from gridpath.compiler import cache

both_backends = pytest.mark.parametrize("public", ["0", "1"], ids=["lean", "public"])


@pytest.fixture
def project(tmp_path):
    return ToyProject(tmp_path)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path))
    return cache.writable_folder()


@pytest.mark.parametrize(
    ("old", "new", "printed", "compiled"),
    [
        ("coins + RATE", "coins - RATE", "7 -1", ["pay"]),
        ("RATE = 3", "RATE = 4", "14 -1", ["pay"]),
        ("    coins: int", "    gems: int\n    coins: int", "13 -1", ["pay"]),
        ("@helper", "# Lines move, and nothing else.\n@helper", "13 -1", []),
    ],
)
def test_an_edit_compiles_just_the_kernels_that_it_changes(project, old, new, printed, compiled):
    assert project.run() == "13 -1"
    before = project.entries()
    project.edit(old, new)
    assert project.run() == printed
    assert [name for name, _ in project.entries() - before] == compiled


@pytest.mark.parametrize("setting", [{"NUMBA_BOUNDSCHECK": "1"}, {"NUMBA_CPU_NAME": "generic"}])
def test_a_setting_that_changes_the_code_has_entries_of_its_own(project, setting):
    assert project.run(NUMBA_BOUNDSCHECK="0") == project.run(**setting)
    assert len(project.entries()) == 4


@both_backends
def test_damaged_entries_are_compiled_again_and_then_last(project, public):
    project.environment["GRIDPATH_PUBLIC_NUMBA"] = public
    project.run()
    cut, altered = project.cache.iterdir()
    cut.write_bytes(cut.read_bytes()[:100])
    altered.write_bytes(altered.read_bytes()[:-900] + bytes(900))
    damaged = project.entries()
    assert project.run() == "13 -1"
    mended = project.entries()
    assert len(mended) == 2 and not mended & damaged
    assert project.run() == "13 -1" and project.entries() == mended
    assert list(project.cache.parent.iterdir()) == [project.cache]


def test_processes_that_start_together_share_a_cache(project):
    assert [printed_by(process) for process in [project.start() for _ in range(3)]] == ["13 -1"] * 3
    assert len(project.entries()) == 2


@both_backends
def test_with_nowhere_to_write_kernels_still_run(project, public):
    assert project.run(NUMBA_CACHE_DIR=os.devnull, GRIDPATH_PUBLIC_NUMBA=public) == "13 -1"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems keep a user's caches elsewhere")
def test_imported_from_a_zip_without_sources_it_finds_routes_and_caches_them(project):
    archive = project.folder / "library.zip"
    with zipfile.PyZipFile(archive, "w") as zipped:
        zipped.writepy(PACKAGE)
    project.environment = {
        "PYTHONPATH": str(archive),
        "NUMBA_CACHE_DIR": "",
        "XDG_CACHE_HOME": str(project.cache.parent),
    }
    game = """
        import gridpath as gp
        print("library.zip" in gp.__file__, gp.Pathfinder([[1, 0, 1], [2, 1, 2]]).route((0, 0), (0, 2)).cost)
    """
    assert project.run(game) == "True 6.0"
    compiled = project.entries()
    assert project.run(game) == "True 6.0"
    assert compiled and project.entries() == compiled


@pytest.mark.parametrize(
    "change",
    [
        "numba.__version__ = '9.0.0'",
        "del numba.core.codegen.JITCodeLibrary",
        "import numba.core.ssa; numba.core.ssa.reconstruct_ssa = None",  # Numba's own passes have imported theirs
    ],
    ids=["an untested release", "a name that is missing", "a name that fails"],
)
def test_a_numba_that_has_changed_costs_only_time(project, change):
    script = f"""
        import numba
        from gridpath.compiler import public
        {change}
        {USE_BOTH}
        print(len(public._DISPATCHERS))
    """
    assert project.run(script, GRIDPATH_STRICT="0").split() == ["13", "-1", "2"]


def test_the_entries_that_were_used_last_are_kept(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 2500)
    for age, key in enumerate(["unused", "used"]):
        cache.write(key, bytes(1000))
        os.utime(folder / f"{key}.kernel", (1000 - age, 1000 - age))
    cache.read("used")
    cache.write("new", bytes(1000))
    assert sorted(path.stem for path in folder.iterdir()) == ["new", "used"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_a_folder_that_anyone_can_write_to_is_not_used(folder):
    cache.write("key", b"code")
    assert cache.read("key") == b"code"
    folder.chmod(0o777)
    assert cache.read("key") is None and cache.writable_folder() is None
