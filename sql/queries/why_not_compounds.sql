-- Each word of the frame `wanted` that is not in compounds, with the first reason why.
SELECT
    wanted.word,
    CASE
        WHEN excluded.reason IS NOT NULL THEN excluded.reason
        WHEN wanted.word IN (SELECT word FROM entries) THEN 'an entry that is not split into two parts'
        ELSE 'not in the lexicon'
    END AS reason
FROM wanted
LEFT JOIN excluded ON excluded.word = wanted.word
WHERE wanted.word NOT IN (SELECT word FROM compounds);
