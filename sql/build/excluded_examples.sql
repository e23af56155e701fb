-- Each reason for leaving words out of compounds, with a few of them. Where a part lacks a vector, it is shown too.
SELECT
    reason,
    count(*) AS words,
    arg_min(CASE WHEN reason LIKE '%constituent' THEN concat(word, ' = ', left_word, ' + ', right_word) ELSE word END, md5(word), 3)
FROM excluded
LEFT JOIN segmentations USING (word)
GROUP BY reason
ORDER BY words DESC, reason;
