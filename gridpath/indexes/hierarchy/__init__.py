"""Hub labels over a contraction hierarchy, for any directed graph. `hubs` and `thorough` each give it theirs.

lists        the growing lists that hold edges and labels
trails       remembers the waypoints behind each edge and each entry of a label
graph        the graph while it is being worked on
contraction  bypasses the minor nodes with shortcuts, until a small *core* is left
labelling    gives each node of the core a *label*: a list of *hubs*, such that any two share one on a shortest route
forest       finds out by sampling which hubs serve the most routes, and so keeps those lists short
inheriting   hands labels down to contracted nodes, for as long as there is room
tables       what is kept of all this
building     runs these stages in slices, and gives up on a graph that would outgrow them
meeting      climbs from both ends to labelled nodes, and picks the best shared hub
descending   gives the cost from any number of nodes to one end
"""
