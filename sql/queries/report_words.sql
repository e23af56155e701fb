-- Each word that could be a compound, and each constituent. The commonest compounds with vectors come first.
WITH words AS (
    SELECT word FROM segmentations
    UNION SELECT left_word FROM segmentations
    UNION SELECT right_word FROM segmentations
    UNION SELECT word FROM excluded
)
SELECT
    word,
    any_value(CASE WHEN left_word IS NOT NULL THEN [left_word, right_word] END) AS parts,
    any_value(frequency) AS frequency,
    any_value(reason) AS left_out
FROM words
LEFT JOIN segmentations USING (word)
LEFT JOIN entries USING (word)
LEFT JOIN excluded USING (word)
WHERE word IS NOT NULL
GROUP BY word
ORDER BY left_out IS NOT NULL, parts IS NULL, frequency DESC, word;
