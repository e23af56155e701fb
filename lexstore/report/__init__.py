"""Writes the HTML report, the dictionary and the R scripts."""
