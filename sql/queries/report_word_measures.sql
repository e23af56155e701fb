-- Each model's measures of each compound, and its rank where an evaluation of today's data held it out.
WITH latest_runs AS (
    -- A run on all the compounds comes first, since a rank among fewer rivals is easier.
    SELECT model, run
    FROM (SELECT unnest(models) AS model, * FROM evaluation_runs WHERE data_mark = $data_digest)
    QUALIFY row_number() OVER (PARTITION BY model ORDER BY condition IS NOT NULL OR refit, split <> 'random', run DESC) = 1
),
ranks AS (
    SELECT word, model, median(rank) AS held_out_rank, run
    FROM evaluation_words
    JOIN latest_runs USING (model, run)
    GROUP BY word, model, run
),
left_out AS (FROM measures WHERE fit = 'leave_one_out'),
in_sample AS (SELECT word, model, cosine AS cosine_in_sample FROM measures WHERE fit = 'in_sample')
SELECT word, model, held_out_rank, cosine, cosine_in_sample, left_proximity, right_proximity, predicted_norm, run
FROM left_out
JOIN in_sample USING (word, model)
FULL JOIN ranks USING (word, model)
WHERE $fresh;
