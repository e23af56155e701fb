-- The words that two rows of the segmentation files split differently.
SELECT coalesce(respellings.word, listed.word) AS spelled
FROM _lexstore.read_segmentations AS listed
LEFT JOIN respellings ON written = listed.word
WHERE left_word IS NOT NULL
GROUP BY spelled
HAVING count(DISTINCT (fold_case(left_word), fold_case(right_word))) > 1
ORDER BY spelled;
