-- What could be a part of what. One row is a link from an idea to a word: the other end of one of its edges,
-- a word of a phrase at the other end, a word of its definition, or one of its own constituents.
-- Denials, opposites and word forms are left out.
CREATE OR REPLACE VIEW neighbours AS
WITH assertions AS (
    SELECT start_word, relation, end_word, weight, source
    FROM edges
    WHERE weight > 0
      AND NOT is_negative(relation, weight)
      AND relation NOT IN ('EtymologicallyRelatedTo', 'EtymologicallyDerivedFrom', 'ExternalURL')
),
texts AS (
    SELECT
        start_word AS idea, end_word AS text, string_split(end_word, ' ') AS words,
        relation, weight, source, true AS forward, NULL AS pos
    FROM assertions
    UNION ALL
    SELECT end_word, start_word, string_split(start_word, ' '), relation, weight, source, false, NULL
    FROM assertions
    UNION ALL
    -- Brackets in a definition hold usage notes and examples. A later sense counts for less.
    SELECT
        word, definition,
        regexp_extract_all(lower(regexp_replace(definition, '\([^)]*\)|"[^"]*"', '', 'g')), '[\pL\pM\pN]+'),
        'Definition', 1 / coalesce(sense, 1), source, true, pos
    FROM definitions
    UNION ALL
    SELECT word, left_word || ' ' || right_word, [left_word, right_word], 'Segmentation', 1, NULL, true, NULL
    FROM segmentations
),
links AS (
    SELECT *, unnest(words) AS word, unnest(range(1, len(words) + 1)) AS place FROM texts
)
SELECT
    idea AS idea,                 -- The word or phrase that a compound might express.
    word AS word,                 -- A word that could be one of its parts.
    relation AS relation,         -- The edge's relation, Definition or Segmentation.
    weight AS weight,             -- The edge's weight, or 1 over the number of the definition's sense.
    source AS source,             -- The source's name in sources; NULL for a segmentation.
    forward AS forward,           -- Whether the idea is the edge's start or the word defined.
    text AS text,                 -- The whole of the edge's other end, or the definition.
    place::INTEGER AS place,      -- The word's place in the text, from 1.
    len(words)::INTEGER AS words, -- The number of words in the text.
    pos AS pos                    -- The part of speech of the sense defined.
FROM links
WHERE word <> idea AND word <> '';
