-- vocabulary_diff(name, old, new): the ideas that differ between two versions, with the kind of change.
-- Changes of structure or meaning come first, and forms that were only given come last.
CREATE OR REPLACE MACRO vocabulary_diff(name, old, new) AS TABLE
SELECT
    _idea AS idea,
    CASE
        WHEN _before IS NULL THEN 'added'
        WHEN _after IS NULL THEN 'removed'
        WHEN _before.left_word IS NULL AND _after.left_word IS NOT NULL THEN 'now a compound'
        WHEN _before.left_word IS NOT NULL AND _after.left_word IS NULL THEN 'now a root'
        WHEN _before.parts <> _after.parts THEN 'other parts'
        WHEN _before.means IS DISTINCT FROM _after.means THEN 'other meaning'
        ELSE 'other form'
    END AS change,
    _before.left_word AS old_left_word,
    _before.right_word AS old_right_word,
    _after.left_word AS new_left_word,
    _after.right_word AS new_right_word,
    _before.form AS old_form,
    _after.form AS new_form,
    _before.parts AS old_parts,
    _after.parts AS new_parts
FROM (
    SELECT
        _idea,
        any_value(_entry) FILTER (_version = _old) AS _before,
        any_value(_entry) FILTER (_version = _new) AS _after
    FROM (SELECT name AS _wanted_name, old AS _old, new AS _new)
    JOIN (
        SELECT
            v.name AS _name,
            v.version AS _version,
            v.idea AS _idea,
            {
                'left_word': v.left_word, 'right_word': v.right_word, 'parts': v.parts, 'form': v.form, 'means': v.means
            } AS _entry
        FROM vocabularies AS v
        WHERE v.idea IS NOT NULL
    ) ON _name = _wanted_name
    GROUP BY _idea
)
WHERE _before IS DISTINCT FROM _after
ORDER BY list_position(['removed', 'added', 'other form'], change) NULLS FIRST, old_form IS NULL, _idea;
