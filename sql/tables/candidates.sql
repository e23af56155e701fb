-- One row is a scored pair in the latest search of a vocabulary. A pool of your own has no reasons.
CREATE TABLE IF NOT EXISTS candidates (
    name       VARCHAR NOT NULL,  -- The vocabulary.
    idea       VARCHAR NOT NULL,  -- The idea.
    left_word  VARCHAR NOT NULL,  -- The idea of the left root.
    right_word VARCHAR NOT NULL,  -- The idea of the right root.
    quality    DOUBLE NOT NULL,   -- How good the pair is for the idea.
    share      DOUBLE,            -- The idea's share, against all other ideas, of what the two roots bring to mind.
    rival      VARCHAR,           -- The other idea that they bring to mind most.
    left_cue   DOUBLE,            -- How strongly the left root alone points to the idea.
    right_cue  DOUBLE,            -- How strongly the right root alone points to the idea.
    left_link  VARCHAR,           -- The strongest link between the idea and the left root.
    right_link VARCHAR,           -- The strongest link between the idea and the right root.
    shape      DOUBLE,            -- The factor, from 0 to 1, that is left of the quality after the flaws.
    flaws      VARCHAR,           -- The flaws that apply by half or more.
    precedents VARCHAR,           -- Who says it so, as in Finnish, Mandarin and 5 more, or model-written.
    examples   VARCHAR            -- Some of their words, as in German Krankenhaus.
);
