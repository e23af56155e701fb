"""One module for each method of Store: read the store, let go of it, compute, save."""
