-- What the store knows of each word that is in the frame `wanted` when case is ignored, the commonest first.
WITH folded AS (SELECT fold_case(word) FROM wanted),
listed AS MATERIALIZED (
    SELECT word, frequency, pos AS tag, rowid AS line, false AS has_vector, NULL AS sense_pos, 0 AS edges
    FROM entries WHERE fold_case(word) IN (FROM folded)
    UNION ALL
    SELECT word, NULL, NULL, NULL, true, NULL, 0 FROM embeddings WHERE fold_case(word) IN (FROM folded)
    UNION ALL
    SELECT word, NULL, NULL, NULL, false, coalesce(pos, ''), 0 FROM definitions WHERE fold_case(word) IN (FROM folded)
),
-- Folding every edge would take most of the time, so a word that only the edges have is sought in its usual spellings.
spellings AS MATERIALIZED (
    SELECT word FROM listed
    UNION SELECT unnest([word, lower(word), upper(word), upper(word[1]) || lower(word[2:])]) FROM wanted
    UNION FROM folded
),
mentions AS (
    FROM listed
    UNION ALL
    SELECT start_word, NULL, NULL, NULL, false, NULL, count(*) FROM edges WHERE start_word IN (FROM spellings) GROUP BY start_word
    UNION ALL
    SELECT end_word, NULL, NULL, NULL, false, NULL, count(*) FROM edges WHERE end_word IN (FROM spellings) GROUP BY end_word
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
GROUP BY word
ORDER BY frequency DESC, line, edges DESC, word;
