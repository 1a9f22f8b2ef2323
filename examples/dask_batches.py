"""Spreads `routes` and `reach_many` over a Dask cluster. Run it with: python examples/dask_batches.py [--queries N]

It needs the `dask` extra, and starts two worker processes on this machine. For many machines, give `share`,
`route_costs` and `threat_counts` a `Client` of your own cluster. Its workers need gridpath, but not this file.
"""

import argparse
import pickle

import numpy as np
from distributed import Client, Future, as_completed

import gridpath as gp

BATCH = 20_000  # queries a task: enough to dwarf the cost of scheduling it


def share(client: Client, finder: gp.Pathfinder) -> Future:
    """Send the finder to the cluster once. Tasks then name it by the future, and workers fetch it when they need it."""
    # As the result of a task, it is made again if its worker is lost. Scattered data would be gone.
    return client.submit(pickle.loads, pickle.dumps(finder), pure=False)


def route_costs(
    client: Client, shared: Future, starts: np.ndarray, goals: np.ndarray, batch: int = BATCH
) -> np.ndarray:
    """Return `finder.routes(starts, goals).costs`."""

    # A nested function is sent whole. One at the top of a module is sent by name, and the workers lack this module.
    def costs(finder: gp.Pathfinder, starts: np.ndarray, goals: np.ndarray) -> np.ndarray:
        return finder.routes(starts, goals, workers=1).costs  # one thread, since Dask runs a task on each core

    tasks = [client.submit(costs, shared, starts[part], goals[part], pure=False) for part in slices(len(starts), batch)]
    return np.concatenate(client.gather(tasks))


def threat_counts(client: Client, shared: Future, starts: np.ndarray, batch: int = BATCH) -> np.ndarray:
    """Return `finder.reach_many(starts).counts()`."""

    def counts(finder: gp.Pathfinder, starts: np.ndarray) -> np.ndarray:
        return finder.reach_many(starts, workers=1).counts()

    # No list of the tasks is kept, so each map is freed once it has been added.
    finished = as_completed(
        [client.submit(counts, shared, starts[part], pure=False) for part in slices(len(starts), batch)]
    )
    return sum(task.result() for task in finished)


def slices(queries: int, batch: int) -> list[slice]:
    """Return a slice for each task. No queries still make one, so that the answer has its usual shape."""
    return [slice(first, first + batch) for first in range(0, max(queries, 1), batch)]


def local_client() -> Client:
    """Return a client of two worker processes that only this machine can reach, with no dashboard."""
    any_free_port = {"dashboard_address": "127.0.0.1:0"}  # the scheduler serves its health over HTTP all the same
    return Client(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=any_free_port
    )


def make_job(side: int, queries: int) -> tuple[gp.Pathfinder, np.ndarray, np.ndarray]:
    """Return a finder on rough ground with rocks, and random starts and goals among its open cells."""
    random = np.random.default_rng(0)
    costs = random.choice([0, 1, 2, 4], (side, side), p=[0.15, 0.55, 0.2, 0.1])
    starts, goals = random.choice(np.argwhere(costs), (2, queries))
    return gp.Pathfinder(costs, gp.Mover(speed=6)), starts, goals


def main() -> None:
    parser = argparse.ArgumentParser(description="Spread batches of queries over a local Dask cluster.")
    parser.add_argument("--queries", type=int, default=100_000, help="how many routes, and how many areas")
    parser.add_argument("--side", type=int, default=64, help="the map's side, in cells")
    parser.add_argument("--batch", type=int, default=BATCH, help="queries a task")
    options = parser.parse_args()
    finder, starts, goals = make_job(options.side, options.queries)
    with local_client() as client:
        shared = share(client, finder)
        costs = route_costs(client, shared, starts, goals, options.batch)
        counts = threat_counts(client, shared, starts, options.batch)
    found = costs[np.isfinite(costs)]
    print(f"{len(found):,} of {len(costs):,} routes found, of mean cost {found.mean():.2f}.")
    print(f"The busiest cell is in {counts.max():,} areas.")


if __name__ == "__main__":
    main()
