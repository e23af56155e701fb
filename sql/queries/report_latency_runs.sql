-- The latest latency run with each choice of settings, newest first.
-- A run of format 1 has no mean response, so that of its data set's compounds stands in.
SELECT * REPLACE (
    coalesce(mean_response, (
        SELECT avg(CASE transform WHEN 'inverse' THEN -1000 / rt WHEN 'log' THEN ln(rt) ELSE rt END)
        FROM latencies
        SEMI JOIN compounds USING (word)
        WHERE latencies.dataset = latency_runs.dataset AND rt > 0 AND coalesce(error_rate, 0) <= max_error_rate
    )) AS mean_response
)
FROM latency_runs
QUALIFY run = max(run) OVER (
    PARTITION BY dataset, models, fits, variants, covariates, condition, max_error_rate, transform, response, formula
)
ORDER BY run DESC;
