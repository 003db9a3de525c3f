--- The formats in which a graph may be given as text. Where two give one graph, the earlier names its vertices.
return { "edges", "headed", "counted", "neighbours", "matrix", "graph6", "sparse6", "dimacs" }
