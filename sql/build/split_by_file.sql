-- The rows of the segmentation files. One without parts marks its word as no compound. A part is the first of its
-- readings that has a vector, or else that is an entry. Its own spelling comes first: bill, though the lexicon has Bill.
INSERT INTO splits
WITH spellings AS (
    SELECT source, line, side, word, 2 * place AS rank FROM part_readings
    UNION ALL
    SELECT source, line, side, respellings.word, 2 * place + 1 FROM part_readings JOIN respellings ON written = part_readings.word
),
parts AS (
    SELECT DISTINCT ON (source, line, side) source, line, side, word
    FROM spellings
    ORDER BY
        source, line, side,
        CASE WHEN word IN (SELECT word FROM embeddings) THEN 0 WHEN word IN (SELECT word FROM entries) THEN 1 ELSE 2 END,
        rank
)
SELECT listed_words.word, lefts.word, rights.word, 'file', CASE WHEN lefts.word IS NULL THEN 'listed without parts' END
FROM listed_words
LEFT JOIN (FROM parts WHERE side = 'left') AS lefts USING (source, line)
LEFT JOIN (FROM parts WHERE side = 'right') AS rights USING (source, line)
WHERE NOT for_lookup;
