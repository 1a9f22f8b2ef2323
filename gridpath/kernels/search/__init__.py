"""The loops, their queues and their heuristics."""
