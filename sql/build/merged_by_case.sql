-- The sets of trials in which one entry has rows under several spellings, such as Polish and polish.
SELECT kind, source, list(word ORDER BY word)
FROM source_words
WHERE spellings > 1 AND kind = 'latencies'
GROUP BY ALL
ORDER BY ALL;
