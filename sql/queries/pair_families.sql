-- The families of each left_word and right_word of the frame `wanted`. One row is one side of a pair.
-- Where `left_out` names one of a family's members, the family is described without it.
WITH sides AS (
    SELECT place, left_out, left_word AS constituent, 'left' AS position FROM wanted
    UNION ALL
    SELECT place, left_out, right_word, 'right' FROM wanted
),
whole AS (
    SELECT
        sides.*, size, lexicon_size, families.frequency AS total, entropy,
        EXISTS (FROM entries WHERE frequency IS NOT NULL) AS has_frequencies,
        segmentations.word IS NOT NULL AS is_member,
        CASE WHEN is_member THEN coalesce(entries.frequency, 0) ELSE 0 END AS own
    FROM sides
    LEFT JOIN families USING (constituent, position)
    LEFT JOIN segmentations
        ON segmentations.word = left_out AND constituent = if(position = 'left', left_word, right_word)
    LEFT JOIN entries ON entries.word = left_out
)
SELECT
    place,
    position,
    entries.frequency,
    coalesce(size, 0) - (is_member AND left_out IN (SELECT word FROM compounds))::INTEGER AS family_size,
    coalesce(lexicon_size, 0) - is_member::INTEGER AS lexicon_family_size,
    CASE WHEN lexicon_family_size > 0 THEN total - own WHEN has_frequencies THEN 0 END AS family_frequency,
    -- Entropy is log2(total) - sum(f log2 f) / total, so one member's term can be taken out of that sum.
    CASE
        WHEN own = 0 THEN entropy
        WHEN family_frequency > 0 THEN round(greatest(
            log2(family_frequency) - (total * (log2(total) - entropy) - own * log2(own)) / family_frequency, 0
        ), 6)
    END AS family_entropy
FROM whole
LEFT JOIN entries ON entries.word = constituent
ORDER BY place;
