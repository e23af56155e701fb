-- How the measures go with human ratings, and with any other number in norms. One row is a rating against one
-- column of word_measures, or one measure of one model and fit. Use leave_one_out to compare a model with people.
CREATE OR REPLACE VIEW rating_correlations AS
WITH predictors AS (
    -- DuckDB 1.5 cannot read a stored UNPIVOT.
    SELECT
        model, fit, word,
        unnest(['cosine', 'left_proximity', 'right_proximity', 'predicted_norm', 'gold_norm']) AS predictor,
        unnest([cosine, left_proximity, right_proximity, predicted_norm, gold_norm]) AS amount
    FROM measures
    UNION ALL
    SELECT
        NULL, NULL, word,
        unnest([
            'left_similarity', 'right_similarity', 'similarity_difference', 'constituent_similarity',
            'neighbourhood_density', 'left_frequency', 'left_family_size', 'left_lexicon_family_size',
            'left_family_frequency', 'left_family_entropy', 'right_frequency', 'right_family_size',
            'right_lexicon_family_size', 'right_family_frequency', 'right_family_entropy'
        ]),
        unnest([
            left_similarity, right_similarity, similarity_difference, constituent_similarity,
            neighbourhood_density, left_frequency, left_family_size, left_lexicon_family_size,
            left_family_frequency, left_family_entropy, right_frequency, right_family_size,
            right_lexicon_family_size, right_family_frequency, right_family_entropy
        ])
    FROM word_measures
),
pairs AS (
    -- Tied values share the mean of their ranks: halfway from the first of them to the last.
    SELECT
        dataset, norms.measure AS rating, model, fit, predictor, amount, value,
        (rank() OVER by_amount + count(*) OVER by_amount) / 2 AS amount_rank,
        (rank() OVER by_value + count(*) OVER by_value) / 2 AS value_rank
    FROM norms
    JOIN predictors ON predictors.word = norms.word
    WHERE amount IS NOT NULL
    WINDOW
        by_amount AS (PARTITION BY dataset, norms.measure, model, fit, predictor ORDER BY amount),
        by_value AS (PARTITION BY dataset, norms.measure, model, fit, predictor ORDER BY value)
),
coefficients AS (
    SELECT
        dataset, rating, model, fit, predictor, count(*) AS n,
        stddev_pop(amount) > 1e-6 * avg(abs(amount)) AND min(value) < max(value) AS varies,
        CASE WHEN varies THEN least(greatest(corr(amount, value), -1), 1) END AS r,
        CASE WHEN varies THEN least(greatest(corr(amount_rank, value_rank), -1), 1) END AS rho
    FROM pairs
    GROUP BY dataset, rating, model, fit, predictor
),
margins AS (
    -- The intervals are on Fisher's z, and Spearman's has the wider error of Bonett and Wright (2000).
    SELECT
        *,
        CASE WHEN n > 3 THEN 1.959964 / sqrt(n - 3) END AS r_margin,
        r_margin * sqrt(1 + rho * rho / 2) AS rho_margin
    FROM coefficients
)
SELECT
    dataset AS dataset,                              -- The rating's data set in norms.
    rating AS rating,                                -- The rating's measure in norms.
    model AS model,                                  -- The model; NULL for a column of word_measures.
    fit AS fit,                                      -- in_sample or leave_one_out; NULL likewise.
    predictor AS measure,                            -- The column of measures or word_measures.
    n AS n,                                          -- The compounds that have both.
    r AS correlation,                                -- Pearson's r; NULL where either side is constant.
    tanh(atanh(r) - r_margin) AS low,                -- The lower end of its 95% confidence interval.
    tanh(atanh(r) + r_margin) AS high,               -- The upper end.
    rho AS spearman,                                 -- Spearman's rho.
    tanh(atanh(rho) - rho_margin) AS spearman_low,   -- The lower end of its 95% confidence interval.
    tanh(atanh(rho) + rho_margin) AS spearman_high   -- The upper end.
FROM margins;
