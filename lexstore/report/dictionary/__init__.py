"""A language's dictionary, as a page and as LIFT."""
