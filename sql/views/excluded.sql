-- One row is a word that could be a compound and is not in compounds.
CREATE OR REPLACE VIEW excluded AS
WITH with_vector AS (
    SELECT word FROM embeddings WHERE word IN (SELECT unnest([word, left_word, right_word]) FROM segmentations)
),
reasons AS (
    SELECT word, reason FROM _lexstore.unsegmented WHERE word NOT IN (SELECT word FROM segmentations)
    UNION ALL
    SELECT
        word,
        CASE
            WHEN word NOT IN (SELECT word FROM with_vector) THEN 'no vector for the word'
            WHEN left_word NOT IN (SELECT word FROM with_vector) THEN 'no vector for the left constituent'
            WHEN right_word NOT IN (SELECT word FROM with_vector) THEN 'no vector for the right constituent'
        END
    FROM segmentations
)
SELECT
    word AS word,     -- The word.
    reason AS reason  -- The first reason why.
FROM reasons
WHERE reason IS NOT NULL;
