-- A word that is no entry as written stands for the commonest entry that differs from it only in case.
-- Failing that, an end of an edge may be an entry's term in ConceptNet.
CREATE OR REPLACE TEMP TABLE respellings AS
WITH strangers AS (
    SELECT word AS written FROM written_words ANTI JOIN entries USING (word)
)
SELECT DISTINCT ON (written) written, word
FROM strangers
JOIN entries ON as_term(word) = as_term(written)
WHERE same_but_for_case(written, word)
   OR (written = as_term(word) AND written IN (SELECT unnest([start_word, end_word]) FROM _lexstore.read_edges))
ORDER BY written, lower_case(word) = lower_case(written) DESC, frequency DESC, entries.rowid;
