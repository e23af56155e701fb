-- One row is a family: the compounds that have one constituent in one position.
CREATE OR REPLACE VIEW families AS
WITH members AS (
    SELECT word, left_word AS constituent, 'left' AS position FROM segmentations
    UNION ALL
    SELECT word, right_word, 'right' FROM segmentations
),
totals AS (
    SELECT
        constituent,
        position,
        count(compounds.word) AS size,
        count(*) AS lexicon_size,
        sum(entries.frequency) AS total,
        sum(CASE WHEN entries.frequency > 0 THEN entries.frequency * log2(entries.frequency) END) AS weighted
    FROM members
    LEFT JOIN compounds ON compounds.word = members.word
    LEFT JOIN entries ON entries.word = members.word
    GROUP BY constituent, position
)
SELECT
    constituent AS constituent,    -- The constituent.
    position AS position,          -- left or right.
    size AS size,                  -- Its members in compounds.
    lexicon_size AS lexicon_size,  -- Its members in segmentations, with or without vectors.
    total AS frequency,            -- The sum of those members' frequencies.
    CASE
        WHEN total > 0 THEN round(greatest(log2(total) - weighted / total, 0), 12)
    END AS entropy                 -- The Shannon entropy, in bits, of their shares of that sum.
FROM totals;
