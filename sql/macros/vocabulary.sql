-- vocabulary(name, version := NULL): one version of a vocabulary, by default the latest, in the user's order.
CREATE OR REPLACE MACRO vocabulary(name, version := NULL) AS TABLE
SELECT
    _row.idea AS idea,
    _row.left_word AS left_word,
    _row.right_word AS right_word,
    _row.quality AS quality,
    _row.form AS form,
    _row.pos AS pos,
    _row.status AS status,
    _row.name AS name,
    _row.version AS version,
    _row.parts AS parts,
    _row.roots AS roots,
    _row.precedents AS precedents
FROM (
    SELECT _row
    FROM (SELECT name AS _wanted_name, version::INTEGER AS _wanted_version)
    JOIN (
        SELECT v.name AS _listed_name, max(v.version) AS _latest FROM vocabulary_versions AS v GROUP BY v.name
    ) ON _listed_name = _wanted_name
    JOIN (
        SELECT v AS _row, v.name AS _name, v.version AS _version FROM vocabularies AS v
    ) ON _name = _wanted_name AND _version = coalesce(_wanted_version, _latest)
)
ORDER BY _row.position;
