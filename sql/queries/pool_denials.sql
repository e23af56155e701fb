-- The edges that neighbours leaves out, between two words of the frame `wanted`.
SELECT start_word, end_word, relation, sum(abs(weight)) AS weight
FROM edges
WHERE start_word IN (SELECT word FROM wanted)
  AND end_word IN (SELECT word FROM wanted)
  AND isfinite(weight)
  AND coalesce(source, '') NOT IN (FROM left_out)
  AND is_negative(relation, weight)
GROUP BY ALL;
