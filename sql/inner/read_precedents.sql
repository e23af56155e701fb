-- The user's own precedents as they were read.
CREATE TABLE IF NOT EXISTS _lexstore.read_precedents (
    idea        VARCHAR NOT NULL,  -- The idea.
    left_word   VARCHAR NOT NULL,  -- What the first part means.
    right_word  VARCHAR NOT NULL,  -- What the second part means.
    language    VARCHAR,           -- The language that says it so.
    form        VARCHAR,           -- The word in that language.
    source      VARCHAR,           -- The source's name.
    pos         VARCHAR,           -- The idea's part of speech.
    sense       VARCHAR,           -- A few words or a definition that tell the idea from its word's other senses.
    left_pos    VARCHAR,           -- The first part's part of speech.
    left_sense  VARCHAR,           -- Its sense; NULL for the commonest.
    right_pos   VARCHAR,           -- The second part's part of speech.
    right_sense VARCHAR,           -- Its sense; NULL for the commonest.
    head        VARCHAR,           -- The side of the part that names the kind: left or right.
    rank        INTEGER            -- For pairs that are listed best first, the place from 1.
);
