-- The words that matched only when case was ignored.
SELECT written, word FROM respellings
WHERE written NOT IN (SELECT word FROM _lexstore.read_latencies UNION SELECT word FROM _lexstore.read_norms)
UNION SELECT written, word FROM measured_respellings
UNION SELECT lender, word FROM _lexstore.borrowed_vectors
UNION SELECT word[:length(left_word)], left_word FROM segmentations
    WHERE method = 'lookup' AND NOT starts_with(word, left_word)
UNION SELECT word[-length(right_word):], right_word FROM segmentations
    WHERE method = 'lookup' AND NOT ends_with(word, right_word)
ORDER BY ALL;
