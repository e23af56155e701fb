"""Ideas and evidence in, a pool of scored pairs out. In the arrays, an idea is its row."""
