-- Single responses, from the sets of latencies that have them. One row is a trial, in the order of its file.
CREATE TABLE IF NOT EXISTS trials (
    dataset     VARCHAR NOT NULL,  -- The source's name in sources.
    participant VARCHAR,           -- Who responded, where the source says.
    word        VARCHAR NOT NULL,  -- The word.
    rt          DOUBLE,            -- The reaction time in milliseconds; NULL where there was none.
    correct     BOOLEAN,           -- Whether the answer was correct; NULL where the source does not say.
    in_mean     BOOLEAN NOT NULL   -- Whether it counts for latencies.rt: it is not wrong, and is within the limits.
);
