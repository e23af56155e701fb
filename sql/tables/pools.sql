-- One row is a candidate in a pool that was given as a frame, which is kept so that a search can continue with it.
CREATE TABLE IF NOT EXISTS pools (
    name       VARCHAR NOT NULL,  -- The vocabulary that it was first given for.
    version    INTEGER NOT NULL,  -- The version that it was first given for.
    pool       VARCHAR NOT NULL,  -- What the settings of a version call it.
    idea       VARCHAR NOT NULL,  -- The idea.
    left_word  VARCHAR NOT NULL,  -- The idea of the left part.
    right_word VARCHAR NOT NULL,  -- The idea of the right part.
    quality    DOUBLE NOT NULL    -- How good the pair is for the idea.
);
