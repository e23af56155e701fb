CREATE OR REPLACE TEMP TABLE responses AS
SELECT as_read.* REPLACE (coalesce(respellings.word, as_read.word) AS word)
FROM _lexstore.read_latencies AS as_read
LEFT JOIN measured_respellings AS respellings
    ON kind = 'latencies' AND respellings.source = as_read.source AND written = as_read.word;

INSERT INTO latencies
SELECT source, word, avg(rt) FILTER (in_mean), avg(error_rate)
FROM responses
GROUP BY source, word
HAVING bool_or(in_mean)
ORDER BY source, word;

INSERT INTO trials
SELECT source, participant, word, rt, correct, in_mean FROM responses WHERE is_trial ORDER BY source, line;
