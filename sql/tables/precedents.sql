-- One row is a way that an idea has been said, such as hospital = sick + house. An English store has those that ship
-- with lexstore: from dictionaries (CC BY-SA 4.0) and model-written.
CREATE TABLE IF NOT EXISTS precedents (
    idea        VARCHAR NOT NULL,  -- The idea.
    left_word   VARCHAR NOT NULL,  -- What the first part means.
    right_word  VARCHAR NOT NULL,  -- What the second part means.
    language    VARCHAR,           -- The language that says it so; NULL where it is model-written.
    form        VARCHAR,           -- The word in that language.
    source      VARCHAR,           -- dictionaries, model-written, or the name of your own in sources.
    pos         VARCHAR,           -- The idea's part of speech.
    sense       VARCHAR,           -- A few words or a definition that tell the idea from its word's other senses.
    left_pos    VARCHAR,           -- The first part's part of speech.
    left_sense  VARCHAR,           -- Its sense; NULL for the commonest.
    right_pos   VARCHAR,           -- The second part's part of speech.
    right_sense VARCHAR,           -- Its sense; NULL for the commonest.
    head        VARCHAR,           -- The side of the part that names the kind: left or right.
    family      VARCHAR,           -- The language's family. Related languages count for little more than one.
    rank        INTEGER,           -- For pairs that are listed best first, the place from 1.
    dictionary  VARCHAR            -- The dictionary that has the form.
);
