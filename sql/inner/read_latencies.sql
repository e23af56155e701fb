-- The latencies as they were read. One row is a word or a trial.
CREATE TABLE IF NOT EXISTS _lexstore.read_latencies (
    source      VARCHAR,  -- The source's name.
    line        BIGINT,   -- The line in the source.
    word        VARCHAR,  -- The word as written.
    rt          DOUBLE,   -- The reaction time in milliseconds.
    error_rate  DOUBLE,   -- The error rate, from 0 to 1.
    participant VARCHAR,  -- Who responded.
    correct     BOOLEAN,  -- Whether the error rate is 0, where it is 0 or 1.
    in_mean     BOOLEAN,  -- Whether the time counts for the word's mean.
    is_trial    BOOLEAN   -- Whether the source has single responses, and not means.
);
