-- One row is an idea in a version of a vocabulary. A root has NULL parts.
CREATE TABLE IF NOT EXISTS vocabularies (
    name           VARCHAR NOT NULL,       -- The vocabulary.
    version        INTEGER NOT NULL,       -- Its version.
    idea           VARCHAR,                -- The idea, as the user glossed it. NULL for a row of only a word or a note.
    left_word      VARCHAR,                -- The idea of its first part.
    right_word     VARCHAR,                -- The idea of its last part.
    quality        DOUBLE,                 -- The pair's quality in the pool. NULL where the pool has none for it.
    form           VARCHAR,                -- The word as it is spelled.
    pos            VARCHAR,                -- The part of speech that the user gave.
    means          VARCHAR,                -- The word to look up: the user's, or the gloss's translation.
    status         VARCHAR,                -- suggested by the search, pinned by the user, or compound where they asked for any.
    banned         VARCHAR,                -- The pairs that the user has banned for this idea.
    max_uses       INTEGER,                -- The most compounds that the user lets this root be in.
    remark         VARCHAR,                -- What the search has to report about the idea.
    position       INTEGER,                -- Its place, from 1, in the user's list.
    other          MAP(VARCHAR, VARCHAR),  -- The other columns of the user's sheet.
    parts          VARCHAR[],              -- The ideas of its two or more parts, in order. A part may be a compound.
    roots          VARCHAR[],              -- The ideas of its roots, in order.
    form_origin    VARCHAR,                -- user where they typed the form, generated, or parts where it is spelled from them.
    rejected_forms VARCHAR[],              -- Generated forms that the user has turned down for this root.
    settled        BOOLEAN,                -- Whether later searches keep it the root or the compound that it is.
    precedents     VARCHAR                 -- Who says it with these parts: some languages, or model-written.
);
