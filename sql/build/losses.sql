-- One row is a source and a reason why some of its words meet nothing in the other sources.
-- A step that the manifest lacks altogether, such as its vectors, is no loss.
WITH facts AS (
    SELECT
        kind,
        source,
        word,
        count(*) OVER (PARTITION BY kind, source) AS words,
        word IN (SELECT word FROM entries) AS is_entry,
        word IN (SELECT word FROM embeddings) AS has_vector
    FROM source_words
    WHERE EXISTS (FROM entries)
      AND NOT (kind = 'edges' AND contains(word, ' '))  -- A phrase at an edge's end is used word by word.
),
fates AS (
    SELECT
        facts.*,
        CASE
            WHEN kind = 'lexicon' THEN CASE WHEN $has_vectors AND NOT has_vector THEN 'no vector' END
            WHEN kind IN ('edges', 'definitions') THEN CASE WHEN NOT (is_entry OR has_vector) THEN 'no entry and no vector' END
            WHEN kind <> 'pos' AND $has_vectors AND EXISTS (FROM splits) THEN why_not.reason
            WHEN kind <> 'segmentations' AND NOT is_entry THEN 'not in the lexicon'
        END AS why
    FROM facts
    LEFT JOIN why_not USING (word)
)
SELECT kind, source AS name, words, count(*) AS lost, why AS reason, arg_min(word, md5(word), $sample) AS sample
FROM fates
WHERE why IS NOT NULL
GROUP BY kind, source, words, why
ORDER BY kind, source, lost DESC, why;
