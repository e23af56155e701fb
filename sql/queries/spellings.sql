-- For each word in the frame `wanted`, the word with a vector that it names: itself, or else the commonest
-- that differs only in case.
SELECT DISTINCT ON (wanted.word) wanted.word AS written, embeddings.word
FROM wanted
JOIN embeddings ON same_but_for_case(wanted.word, embeddings.word)
LEFT JOIN entries ON entries.word = embeddings.word
ORDER BY wanted.word, embeddings.word = wanted.word DESC, lower_case(embeddings.word) = lower_case(wanted.word) DESC,
    frequency DESC, embeddings.rowid;
