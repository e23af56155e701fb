-- Each compound with all that needs no model, and its latency in the data set that the frame `chosen` names.
SELECT compounds.*, dataset, rt, error_rate, word_measures.* EXCLUDE (word, left_family_size, right_family_size)
FROM compounds
JOIN word_measures USING (word)
LEFT JOIN (FROM latencies SEMI JOIN chosen USING (dataset)) USING (word);
