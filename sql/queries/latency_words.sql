-- One row is a word of a set of latencies. A word with no correct trial within the limits has no mean.
SELECT dataset, word, bool_or(has_mean) AS has_mean
FROM (SELECT dataset, word, true AS has_mean FROM latencies UNION ALL SELECT dataset, word, false FROM trials)
GROUP BY dataset, word;
