"""What is known of a language: glosses, lemmas, letter case and word lists."""
