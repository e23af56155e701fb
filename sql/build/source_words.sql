-- One row is a word of a source, in the store's spelling.
CREATE OR REPLACE TEMP TABLE source_words AS
WITH as_written AS (
    SELECT 'segmentations' AS kind, source, word FROM _lexstore.read_segmentations
    UNION SELECT 'edges', source, unnest([start_word, end_word]) FROM _lexstore.read_edges
    UNION SELECT 'definitions', source, word FROM _lexstore.read_definitions
    UNION SELECT 'latencies', source, word FROM _lexstore.read_latencies
    UNION SELECT 'norms', source, word FROM _lexstore.read_norms
)
SELECT kind, source, coalesce(measured.word, respellings.word, as_written.word) AS word, count(*) AS spellings
FROM (SELECT *, word AS written FROM as_written) AS as_written
LEFT JOIN measured_respellings AS measured USING (kind, source, written)
LEFT JOIN respellings ON respellings.written = as_written.word AND kind NOT IN ('latencies', 'norms')
GROUP BY ALL
UNION ALL SELECT 'lexicon', source, word, 1 FROM _lexstore.read_lexicon
UNION ALL (
    SELECT DISTINCT ON (tags.word) 'pos', source, coalesce(entries.word, tags.word), 1
    FROM _lexstore.read_pos AS tags
    LEFT JOIN entries ON lower_case(entries.word) = lower_case(tags.word)
);
