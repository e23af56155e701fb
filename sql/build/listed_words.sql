-- The segmentation files' words in the store's spelling. Of several rows for a word the first wins, in the order of
-- $sources, except that a row which leaves the split to lookup gives way to any other.
CREATE OR REPLACE TEMP TABLE listed_words AS
WITH respelled AS (
    SELECT
        source,
        line,
        coalesce(respellings.word, listed.word) AS word,
        left_word IS NULL AND list_contains($lookup_sources::VARCHAR[], source) AS for_lookup
    FROM _lexstore.read_segmentations AS listed
    LEFT JOIN respellings ON written = listed.word
)
SELECT DISTINCT ON (word) * FROM respelled ORDER BY word, for_lookup, list_position($sources::VARCHAR[], source), line;
