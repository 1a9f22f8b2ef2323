"""Answers to the questions that players ask at the table. Run it with: python examples/table.py"""

import gridpath as gp

CLIFF = gp.Terrain({"climb": 1, "fly": 1}, checks={"climb": gp.DC.AVERAGE})
RAPIDS = gp.Terrain({"swim": 1, "fly": 1}, checks={"swim": gp.DC.DIRE})

ravine = gp.World.from_text(
    """
    ....C..~~....
    .,,.C..~~..#.
    ....C..RR..#.
    ##:##..RR....
    .......RR....
    """,
    {"C": CLIFF, "R": RAPIDS},
    rules=gp.SQUARES,
)
ravine.place("rogue", (2, 0), team="party")
ravine.place("cleric", (2, 1), team="party")
ravine.place("troll", (2, 12), team="monsters")

rogue = gp.Pathfinder(ravine, gp.Mover(30, team="party"))
clumsy_rogue = gp.Pathfinder(ravine, gp.Mover(30, team="party", max_dc={"climb": 0, "swim": 0}))
blinking_cleric = gp.Pathfinder(ravine, gp.Mover(30, team="party", teleport=gp.Teleport(60)))
troll = gp.Pathfinder(ravine, gp.Mover(30, team="monsters"))

print("Where can I end my move?")
gp.show(rogue.reach("rogue"))

print("\nWhat does this path cost, and what must I roll?")
path = rogue.measure([(2, col) for col in range(10)])
print(f"{path.cost:g} ft. One move gets you as far as {path.truncate(30)[-1]}.")
for roll in path.rolls():
    print(f"In move {roll.move + 1}, at {roll.cells[0]}: {roll.mode}, DC {roll.dc}.")

print("\nCan I cut this corner?")
try:
    rogue.measure([(2, 0), (2, 1), (3, 2)])
except gp.GridpathError as error:
    print(error)

print("\nWhat would it take to get next to the troll in one move?")
print(rogue.explain("rogue", "troll", budget=30))

print("\nHow many moves until I am next to the troll? And with no checks?")
for finder in (rogue, clumsy_rogue):
    moves = finder.plan("rogue", "troll")
    print(f"{len(moves)} moves, ending at {', '.join(str(move[-1]) for move in moves)}.")

print("\nIf I stand on this bank or that one, can the troll hit me next turn?")
threatened = troll.reach("troll").mask(within_cells=1)
for cell in [(0, 6), (2, 9)]:
    print(f"At {cell}: {'yes' if threatened[cell] else 'no'}.")

print("\nCan the cleric teleport next to it?")
for cell in [(1, 12), (2, 10)]:
    outcome = blinking_cleric.teleport("cleric", cell)
    print(f"To {cell}: {'yes' if outcome.ok else f'no ({outcome.reason})'}.")

print("\nThe troll is shoved 15 ft north. Where does it end up?")
print(f"At {troll.push('troll', (-1, 0), 15)[-1]}.")
