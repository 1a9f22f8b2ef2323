"""Rewords the library's errors for the command line, where options take the place of calls and arguments."""

import re

from gridpath.formats.lossless import REMEDY

_OPTIONS = {
    **{name: f"--{name}" for name in "budget caution corners diagonals grid least limit moves size speed team".split()},
    "within_cells": "--within-cells",
    "max_drop": "--max-drop",
    "most": "--within-cells",
    "mode_speeds": "--mode-speed",
    "speed_factors": "--factor",
    "modes": "--mode",
    "conditions": "--condition",
}
# An argument is the subject of a sentence, as in "speed is -1" or "mode_speeds['swim'] must be a number".
_ARGUMENT = re.compile(rf"(^|[.:] |^Each of )({'|'.join(_OPTIONS)})(?:\['([^']*)'\])?(?= (?:is|must) )")
_STARTER = "'gridpath legend MAP' prints one to start from"
_REMEDIES = {
    r"which is above most,": "which is above --within-cells,",
    r"Add one with rules\.variant\(.*\)\.": "Add one in a TOML file, and pass that with --rules.",
    r"Set its factor with modes=.*\)\}\.": "Set its factor under [modes].",
    r" Add one with world\.place\(.*\)\.": " 'gridpath show MAP' lists the creatures.",
    r" Pass share=True if that is meant\.": "",
    r"Use a Mover that matches it\.": "Pass a --size and a --team that match it.",
    r"Give it a gp\.Terrain in the legend\.": f"Pass --legend a file that has it; {_STARTER}.",
    r"give a legend( of the colours)?$": f"pass --legend; {_STARTER}",
    r"is not in the legend$": f"is not in the legend; pass --legend a file that has it; {_STARTER}",
    r"; for a map's text, use from_text": "",
    r"^window must be slices.*": "--window must be ROWS,COLS, or LEVELS,ROWS,COLS on a map with levels.",
    r"with load_art\(.*\)\.": "with --art-box LEFT,TOP,RIGHT,BOTTOM, or an encounter's art_box.",
    r"they are read by load_scenarios$": "they are run by 'gridpath scenarios'",
    r"^closest cannot be combined with via": "--closest cannot be combined with --via",
    r"^art must be one picture": "Give one --art",
    re.escape(REMEDY): "Write .npz to keep everything, or add --walk-only for the walking costs alone.",
}


def for_command_line(message: str, *, about_a_file: bool) -> str:
    """Return a message that names options. In one about a file, arguments are that file's keys, and stay."""
    if not about_a_file:
        message = _ARGUMENT.sub(lambda found: f"{found[1]}{_OPTIONS[found[2]]} {found[3] or ''}".rstrip(), message)
    for pattern, remedy in _REMEDIES.items():
        message = re.sub(pattern, remedy, message)
    return message
