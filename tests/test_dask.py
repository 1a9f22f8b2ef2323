"""The Dask example, on a scheduler and workers that are programs of their own and cannot import it."""

import importlib
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from distributed import Client, wait

import gridpath as gp

EXAMPLES = Path(__file__).parents[1] / "examples"
PATIENCE = 120  # seconds, for a program to start


@pytest.fixture
def batches(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    return importlib.import_module("dask_batches")


@pytest.fixture
def client(tmp_path):
    environment = {**os.environ, "PYTHONPATH": str(Path(gp.__file__).parents[1])}
    address_file = str(tmp_path / "scheduler.json")
    local = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0", "--scheduler-file", address_file]
    worker = ["distributed.cli.dask_worker", "--nthreads=1", "--no-nanny"]
    with ExitStack() as stack:
        for program in (["distributed.cli.dask_scheduler", "--port=0"], worker, worker):
            process = subprocess.Popen([sys.executable, "-m", *program, *local], cwd=tmp_path, env=environment)
            stack.enter_context(process)
            stack.callback(process.kill)
        client = stack.enter_context(Client(scheduler_file=address_file, timeout=PATIENCE))
        client.wait_for_workers(2, timeout=PATIENCE)
        yield client


def test_workers_with_only_gridpath_agree_with_one_process_though_one_is_lost(batches, client, monkeypatch):
    assert not any(client.run(importlib.util.find_spec, "dask_batches").values())
    finder, starts, goals = batches.make_job(side=12, queries=50)
    pickled, get_state = [], gp.Pathfinder.__getstate__
    monkeypatch.setattr(gp.Pathfinder, "__getstate__", lambda self: pickled.append(self) or get_state(self))

    shared = batches.share(client, finder)
    wait(shared)
    (holder,) = client.who_has([shared])[shared.key]
    client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.close_worker(holder))
    costs = batches.route_costs(client, shared, starts, goals, batch=8)
    counts = batches.threat_counts(client, shared, starts, batch=8)

    assert len(pickled) == 1
    np.testing.assert_array_equal(costs, finder.routes(starts, goals).costs)
    np.testing.assert_array_equal(counts, finder.reach_many(starts).counts())
    assert batches.route_costs(client, shared, starts[:0], goals[:0]).shape == (0,)
