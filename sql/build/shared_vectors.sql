-- How many words have a vector that another word has too, as in pruned models.
-- Whole vectors are slow to hash, so only those that share their first and last numbers are compared.
WITH shared_ends AS (
    SELECT hash(vector[1], vector[-1]) AS ends FROM embeddings GROUP BY ends HAVING count(*) > 1
),
shared AS (
    SELECT count(*) AS words
    FROM embeddings
    SEMI JOIN shared_ends ON ends = hash(vector[1], vector[-1])
    GROUP BY hash(vector)
    HAVING words > 1
)
SELECT coalesce(sum(words), 0) FROM shared;
