-- One row is a reading of a listed part. GermaNet gives several, as in Abwehr|abwehren.
CREATE OR REPLACE TEMP TABLE part_readings AS
WITH parts AS (
    SELECT source, line, unnest(['left', 'right']) AS side, unnest([left_word, right_word]) AS part
    FROM _lexstore.read_segmentations
    WHERE left_word IS NOT NULL
),
divided AS (
    SELECT
        *,
        CASE WHEN regexp_full_match(part, '[^|]+(\|[^|]+)+') THEN regexp_split_to_array(part, ' *\| *') ELSE [part] END AS readings
    FROM parts
)
SELECT source, line, side, unnest(readings) AS word, generate_subscripts(readings, 1) AS place FROM divided;

-- Every word that a table source mentions, as the source writes it.
CREATE OR REPLACE TEMP TABLE written_words AS
SELECT word FROM _lexstore.read_segmentations
UNION SELECT word FROM part_readings
UNION SELECT start_word FROM _lexstore.read_edges
UNION SELECT end_word FROM _lexstore.read_edges
UNION SELECT word FROM _lexstore.read_definitions
UNION SELECT word FROM _lexstore.read_latencies
UNION SELECT word FROM _lexstore.read_norms;
