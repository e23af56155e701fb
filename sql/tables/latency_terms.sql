-- What each part of a latency model is worth. One row is a term, a variable of a tensor, or a level of a factor.
CREATE TABLE IF NOT EXISTS latency_terms (
    run        INTEGER NOT NULL,  -- The run in latency_runs.
    model      VARCHAR,           -- See latency_results.
    fit        VARCHAR,           -- See latency_results.
    variant    VARCHAR,           -- See latency_results.
    term       VARCHAR,           -- The term, such as te(cosine, right_family).
    variable   VARCHAR,           -- NULL for the whole term; else the variable that is taken out of it, or a level minus the first.
    edf        DOUBLE,            -- The whole term's effective degrees of freedom.
    importance DOUBLE,            -- How much the AIC rises when the model is refitted without it.
    estimate   DOUBLE,            -- A linear term's slope, a difference of levels, or random intercepts' standard deviation.
    se         DOUBLE             -- The standard error of a slope or a difference.
);
