-- The neighbourhood densities behind word_measures. One row is a compound.
CREATE TABLE IF NOT EXISTS _lexstore.densities (
    word    VARCHAR,  -- The compound.
    density DOUBLE    -- See word_measures.
);
