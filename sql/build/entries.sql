-- Without a lexicon, the vectors' words are the entries, in the file's order: as a rule, commonest first.
INSERT INTO entries
WITH words AS (
    SELECT line, word, frequency, pos FROM _lexstore.read_lexicon
    UNION ALL
    SELECT rowid, word, NULL, NULL FROM embeddings WHERE NOT $has_lexicon
),
tags_ignoring_case AS (
    SELECT lower_case(word) AS lowered, arg_min(pos, line) AS pos FROM _lexstore.read_pos GROUP BY lowered
)
SELECT words.word, length(words.word), frequency, coalesce(tags.pos, tags_ignoring_case.pos, words.pos)
FROM words
LEFT JOIN _lexstore.read_pos AS tags ON tags.word = words.word
LEFT JOIN tags_ignoring_case ON lowered = lower_case(words.word)
ORDER BY words.line;
