-- The word with a vector that the one in the frame `wanted` is most likely a slip for, if any is close.
-- DuckDB's edit distances count bytes, so a word must also share half its characters.
SELECT embeddings.word
FROM wanted
JOIN embeddings ON jaro_similarity(fold_case(embeddings.word), fold_case(wanted.word)) > 0.75
LEFT JOIN entries ON entries.word = embeddings.word
WHERE 2 * len(list_intersect(split(fold_case(embeddings.word), ''), split(fold_case(wanted.word), '')))
      >= len(list_distinct(split(fold_case(wanted.word), '')))
ORDER BY damerau_levenshtein(fold_case(embeddings.word), fold_case(wanted.word)), frequency DESC, embeddings.word
LIMIT 1;
