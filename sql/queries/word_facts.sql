-- What the store knows of each word that is in the frame `wanted` when case is ignored, the commonest first.
WITH mentions AS (
    SELECT word, frequency, pos AS tag, rowid AS line, false AS has_vector, NULL AS sense_pos, 0 AS edges FROM entries
    UNION ALL
    SELECT word, NULL, NULL, NULL, true, NULL, 0 FROM embeddings
    UNION ALL
    SELECT word, NULL, NULL, NULL, false, coalesce(pos, ''), 0 FROM definitions
    UNION ALL
    SELECT start_word, NULL, NULL, NULL, false, NULL, count(*) FROM edges GROUP BY start_word
    UNION ALL
    SELECT end_word, NULL, NULL, NULL, false, NULL, count(*) FROM edges GROUP BY end_word
)
SELECT
    word,
    max(frequency) FILTER (isfinite(frequency)) AS frequency,
    min(line) AS line,
    min(tag) AS tag,
    bool_or(has_vector) AS has_vector,
    coalesce(list(sense_pos) FILTER (sense_pos IS NOT NULL), []) AS senses,
    sum(edges)::BIGINT AS edges
FROM mentions
WHERE fold_case(word) IN (SELECT fold_case(word) FROM wanted)
GROUP BY word
ORDER BY frequency DESC, line, edges DESC, word;
