"""From what a search left behind to the records of a route."""
