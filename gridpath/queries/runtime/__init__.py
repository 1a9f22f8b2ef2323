"""What every query runs on: engines, sessions, workspaces, the shelf of indexes, snapshots and threads."""
