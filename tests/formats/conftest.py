import pytest
from file_samples import write

import gridpath as gp


@pytest.fixture
def load(tmp_path):
    """Load a Tiled map, from JSON as a dict or from XML as text."""

    def load(document, legend=None, **options):
        return gp.load(write(tmp_path, "a.tmj" if isinstance(document, dict) else "a.tmx", document), legend, **options)

    return load
