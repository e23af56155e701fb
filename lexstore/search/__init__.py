"""A pool of scored pairs in, a choice of pairs out."""
