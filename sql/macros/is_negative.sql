-- is_negative(relation, weight): whether an edge denies something, or ties a word to its opposite or its own form.
CREATE OR REPLACE MACRO is_negative(relation, weight) AS
    weight < 0
    OR regexp_matches(relation, '^Not[A-Z]')
    OR relation IN ('Antonym', 'DistinctFrom', 'ObstructedBy', 'FormOf', 'DerivedFrom');
