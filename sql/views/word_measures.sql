-- What needs no model. One row is a compound. Each of its two families counts the compound itself.
CREATE OR REPLACE VIEW word_measures AS
WITH similarities AS (
    SELECT
        compounds.word,
        left_word,
        right_word,
        array_cosine_similarity(whole.vector, lefts.vector)::DOUBLE AS to_left,
        array_cosine_similarity(whole.vector, rights.vector)::DOUBLE AS to_right,
        array_cosine_similarity(lefts.vector, rights.vector)::DOUBLE AS between_parts
    FROM compounds
    JOIN embeddings AS whole ON whole.word = compounds.word
    JOIN embeddings AS lefts ON lefts.word = left_word
    JOIN embeddings AS rights ON rights.word = right_word
)
SELECT
    similarities.word AS word,                          -- The compound.
    to_left AS left_similarity,                         -- The cosine of its own vector and its left constituent's.
    to_right AS right_similarity,                       -- The same for its right constituent.
    to_left - to_right AS similarity_difference,        -- The first minus the second: above 0 where the left dominates.
    between_parts AS constituent_similarity,            -- The cosine of the two constituents' vectors.
    densities.density AS neighbourhood_density,         -- Its mean cosine with the 10 nearest of the 20,000 commonest entries that have vectors.
    left_entry.frequency AS left_frequency,             -- The left constituent's frequency as a word.
    lefts.size AS left_family_size,                     -- Its family's members in compounds, which have vectors.
    lefts.lexicon_size AS left_lexicon_family_size,     -- Its family's members with or without vectors.
    lefts.frequency AS left_family_frequency,           -- The sum of those members' frequencies.
    lefts.entropy AS left_family_entropy,               -- The Shannon entropy, in bits, of their shares of that sum.
    right_entry.frequency AS right_frequency,           -- The right constituent's frequency as a word.
    rights.size AS right_family_size,                   -- Its family's members in compounds, which have vectors.
    rights.lexicon_size AS right_lexicon_family_size,   -- Its family's members with or without vectors.
    rights.frequency AS right_family_frequency,         -- The sum of those members' frequencies.
    rights.entropy AS right_family_entropy              -- The Shannon entropy, in bits, of their shares of that sum.
FROM similarities
JOIN families AS lefts ON lefts.constituent = left_word AND lefts.position = 'left'
JOIN families AS rights ON rights.constituent = right_word AND rights.position = 'right'
LEFT JOIN entries AS left_entry ON left_entry.word = left_word
LEFT JOIN entries AS right_entry ON right_entry.word = right_word
LEFT JOIN _lexstore.densities AS densities ON densities.word = similarities.word;
