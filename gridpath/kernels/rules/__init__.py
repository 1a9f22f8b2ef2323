"""The rules that a search applies as it goes: hops, breath, creatures, teleports and forced movement."""
