-- The words that have a definition, with each of their parts of speech as the source tags it.
SELECT DISTINCT word, pos FROM definitions;
