"""The three loops, their queues and their heuristics."""
