-- For each left_word and right_word of the frame `wanted`, the word that the store has for them, if any: one that is
-- split so, or else one that is spelled so, closed, hyphenated or open, in any letter case.
WITH spelled AS (
    SELECT left_word, right_word, left_word || joint || right_word AS spelling, place
    FROM wanted, (VALUES ('', 1), ('-', 2), (' ', 3)) AS joints(joint, place)
),
found AS (
    SELECT left_word, right_word, word, 0 AS place, true AS exact
    FROM wanted JOIN segmentations USING (left_word, right_word)
    UNION ALL
    SELECT left_word, right_word, word, place, word = spelling
    FROM spelled
    JOIN (SELECT word FROM entries UNION SELECT word FROM segmentations UNION SELECT word FROM embeddings)
        ON same_but_for_case(spelling, word)
)
SELECT DISTINCT ON (left_word, right_word) left_word, right_word, word
FROM found
ORDER BY left_word, right_word, word IN (SELECT word FROM embeddings) DESC, place, exact DESC, word;
