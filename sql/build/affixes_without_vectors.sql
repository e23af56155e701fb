-- The parts written as affixes, such as un- and -er, that have no vector, and the number of words that each is in.
SELECT part, count(*) AS words
FROM (SELECT unnest([left_word, right_word]) AS part FROM segmentations)
WHERE regexp_full_match(part, '-.+|.+-') AND part NOT IN (SELECT word FROM embeddings) AND EXISTS (FROM embeddings)
GROUP BY part
ORDER BY words DESC, part;
