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

-- The respellings of each set of numbers. One that gives US and us a value each has measured two words, and a mean
-- would be of neither, so both keep their spelling. Trials are repeats however they are spelled.
CREATE OR REPLACE TEMP TABLE measured_respellings AS
WITH measured AS (
    SELECT 'latencies' AS kind, source, word, is_trial FROM _lexstore.read_latencies
    UNION SELECT 'norms', source, word, false FROM _lexstore.read_norms
)
SELECT kind, source, written, respellings.word
FROM measured
LEFT JOIN respellings ON written = measured.word
QUALIFY written IS NOT NULL
    AND (is_trial OR count(*) OVER (PARTITION BY kind, source, coalesce(respellings.word, measured.word)) = 1);
