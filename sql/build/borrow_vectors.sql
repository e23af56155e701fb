-- A word without a vector takes that of the source's first word that differs from it only in case,
-- or else that of its term in Numberbatch.
INSERT INTO _lexstore.borrowed_vectors
SELECT lacking.word, first(embeddings.word ORDER BY lower_case(embeddings.word) <> lower_case(lacking.word), embeddings.rowid)
FROM (SELECT mentions.word FROM mentions ANTI JOIN embeddings USING (word) ANTI JOIN respellings ON written = mentions.word) AS lacking
JOIN embeddings ON as_term(embeddings.word) = as_term(lacking.word)
WHERE same_but_for_case(embeddings.word, lacking.word) OR replace(embeddings.word, '_', ' ') = as_term(lacking.word)
GROUP BY lacking.word;

INSERT INTO embeddings
SELECT borrowed.word, vector
FROM _lexstore.borrowed_vectors AS borrowed
JOIN embeddings ON embeddings.word = lender
ORDER BY borrowed.word;
