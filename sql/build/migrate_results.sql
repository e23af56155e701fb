-- Fills in what the results of format 1 lack. Later releases always give `settled` and `response`.
UPDATE vocabularies SET
    parts = CASE WHEN left_word IS NOT NULL THEN [left_word, right_word] END,
    roots = CASE WHEN left_word IS NOT NULL THEN [left_word, right_word] END,
    form_origin = CASE WHEN form IS NULL THEN NULL WHEN left_word IS NULL THEN 'user' ELSE 'parts' END,
    settled = form IS NOT NULL
WHERE settled IS NULL;
UPDATE latency_runs SET response = 'rt' WHERE response IS NULL;
