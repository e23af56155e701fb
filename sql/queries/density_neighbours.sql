-- The words among which neighbours are sought. Rare words have noisy vectors, and a whole space would take hours.
-- Without frequencies, the vectors' own order stands in, as their files list the commonest first.
SELECT embeddings.word
FROM embeddings
JOIN entries ON entries.word = embeddings.word
ORDER BY frequency DESC NULLS LAST, CASE WHEN frequency IS NULL THEN embeddings.rowid END, embeddings.word
LIMIT 20000;
