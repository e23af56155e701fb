-- Brings `vocabularies` from format 1, where a compound had two roots and only a root had a form of its own.
ALTER TABLE vocabularies ALTER idea DROP NOT NULL;
ALTER TABLE vocabularies ADD parts VARCHAR[];
ALTER TABLE vocabularies ADD roots VARCHAR[];
ALTER TABLE vocabularies ADD form_origin VARCHAR;
ALTER TABLE vocabularies ADD rejected_forms VARCHAR[];
ALTER TABLE vocabularies ADD settled BOOLEAN;
UPDATE vocabularies SET
    parts = CASE WHEN left_word IS NOT NULL THEN [left_word, right_word] END,
    roots = CASE WHEN left_word IS NOT NULL THEN [left_word, right_word] END,
    form_origin = CASE WHEN form IS NULL THEN NULL WHEN left_word IS NULL THEN 'user' ELSE 'parts' END,
    settled = form IS NOT NULL;
