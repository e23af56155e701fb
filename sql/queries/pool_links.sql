-- The neighbours of the words in the frame `wanted`. The words of one phrase or definition share a statement.
-- A word keeps its heaviest edges in each direction, since a hub such as person has tens of thousands.
WITH usable_edges AS NOT MATERIALIZED (
    FROM edges
    WHERE isfinite(weight) AND NOT is_negative(relation, weight) AND coalesce(source, '') NOT IN (FROM left_out)
),
outward AS (
    WITH edges AS (
        FROM usable_edges
        WHERE start_word IN (FROM wanted)
        QUALIFY row_number() OVER (PARTITION BY start_word ORDER BY weight DESC, hash(end_word, relation, source)) <= 80
    ),
    definitions AS (FROM main.definitions WHERE word IN (FROM wanted) AND coalesce(source, '') NOT IN (FROM left_out)),
    segmentations AS (FROM main.segmentations WHERE word IN (FROM wanted))
    FROM ({neighbours}) WHERE forward
),
inward AS (
    WITH edges AS (
        FROM usable_edges
        WHERE end_word IN (FROM wanted)
        QUALIFY row_number() OVER (PARTITION BY end_word ORDER BY weight DESC, hash(start_word, relation, source)) <= 30
    )
    FROM ({neighbours}) WHERE NOT forward
)
SELECT
    idea AS term, word, relation, weight::FLOAT AS weight, forward, text, place, words, pos,
    hash(source) AS source, hash(idea, text, relation, source, forward, pos) AS statement
FROM (FROM outward UNION ALL FROM inward);
