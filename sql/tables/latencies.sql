-- Reaction times. One row is a word in a data set; its correct trials within the limits are averaged.
CREATE TABLE IF NOT EXISTS latencies (
    dataset    VARCHAR NOT NULL,  -- The source's name in sources.
    word       VARCHAR NOT NULL,  -- The word.
    rt         DOUBLE NOT NULL,   -- The mean reaction time in milliseconds.
    error_rate DOUBLE             -- The share of wrong responses, from 0 to 1.
);
