-- The neighbours of the words in the frame `wanted`. The words of one phrase or definition share a statement.
SELECT
    idea AS term, word, relation, weight::FLOAT AS weight, forward, text, place, words, pos,
    hash(source) AS source, hash(idea, text, relation, source, forward, pos) AS statement
FROM neighbours
WHERE idea IN (SELECT word FROM wanted) AND isfinite(weight) AND coalesce(source, '') NOT IN (FROM left_out);
