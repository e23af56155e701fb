-- The latest latency run with each choice of settings, newest first.
FROM latency_runs
QUALIFY run = max(run) OVER (
    PARTITION BY dataset, models, fits, variants, covariates, condition, max_error_rate, transform, response, formula
)
ORDER BY run DESC;
