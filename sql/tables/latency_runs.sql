-- One row is a run of `lexstore latency`, with its settings.
CREATE TABLE IF NOT EXISTS latency_runs (
    run            INTEGER NOT NULL,  -- The run's number, from 1.
    created_at     TIMESTAMP,         -- When it finished, in UTC.
    dataset        VARCHAR,           -- The data set in latencies.
    models         VARCHAR[],         -- The models.
    fits           VARCHAR[],         -- in_sample, leave_one_out, or both.
    variants       VARCHAR[],         -- What stood beside the cosine in each model's formula.
    covariates     VARCHAR[],         -- The measures that every formula had.
    condition      VARCHAR,           -- The --where that picked the words, if any.
    max_error_rate DOUBLE,            -- Words with a higher error rate were left out.
    transform      VARCHAR,           -- Of the response: inverse (-1000 / rt), log, or none.
    n              BIGINT,            -- The words in each regression.
    data_mark      BIGINT,            -- A checksum of the store's data. Runs with the same one saw the same data.
    response       VARCHAR,           -- What was regressed: rt, or another measure.
    formula        VARCHAR,           -- The user's own formula, if any. Its variant is called formula.
    mean_response  DOUBLE,            -- The mean of the transformed response, on which the effects are centred.
    variables      STRUCT(name VARCHAR, measure VARCHAR, applied VARCHAR)[]  -- The measure and the function behind each renamed variable.
);
