INSERT INTO norms
SELECT cells.source, coalesce(respellings.word, cells.word), measure, avg(value)
FROM _lexstore.read_norms AS cells
LEFT JOIN measured_respellings AS respellings ON kind = 'norms' AND respellings.source = cells.source AND written = cells.word
GROUP BY ALL
ORDER BY ALL;
