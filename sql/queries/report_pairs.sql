-- For each compound of a version, the candidate that was chosen and the best few others.
SELECT candidates.* EXCLUDE (name), [candidates.left_word, candidates.right_word] = parts AS chosen
FROM candidates
JOIN vocabularies USING (name, idea)
WHERE name = $name AND version = $version AND parts IS NOT NULL
QUALIFY row_number() OVER (
    PARTITION BY idea, chosen ORDER BY candidates.quality DESC, candidates.left_word, candidates.right_word
) <= if(chosen, 1, $others)
ORDER BY idea, candidates.quality DESC, candidates.left_word, candidates.right_word;
