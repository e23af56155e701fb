-- The words that $source lists become two entries, with an optional linking element between them. The split whose
-- parts have the highest geometric mean frequency wins. A part matches exactly, or else ignoring case.
-- A word with a hyphen, a dash or a space is split there, whatever the length of its parts; with only one, even where
-- they are no entries.
INSERT INTO splits
WITH words AS (
    SELECT word, regexp_replace(word, '[\p{Pd} ]', '-', 'g') AS hyphenated, regexp_matches(hyphenated, '.-.') AS has_hyphen
    FROM listed_words
    WHERE for_lookup AND source = $source
),
cuts AS (
    SELECT
        word,
        cut,
        link || repeat('-', has_hyphen::INTEGER) AS gap,
        word[:cut] AS left_text,
        word[cut + length(gap) + 1:] AS rest,
        -- The head of a German noun is a noun: Heimweg ends in Weg, not weg.
        CASE WHEN has_hyphen OR word[1] = lower(word[1]) THEN rest ELSE upper(rest[1]) || rest[2:] END AS right_text,
        NOT has_hyphen AND least(cut, length(rest)) < $min_length AS too_short,
        link = '' AND regexp_full_match(hyphenated, '[^-]+-[^-]+') AS is_certain
    FROM (SELECT *, unnest(range(1, length(word))) AS cut FROM words)
    CROSS JOIN (SELECT unnest($linking::VARCHAR[]) AS link)
    WHERE lower_case(hyphenated[cut + 1:cut + length(gap)]) = lower_case(gap) AND rest <> ''
),
parts AS (
    SELECT DISTINCT ON (text) text, entries.word, ln(1e-9 + coalesce(frequency, 1 / (entries.rowid + 1))) AS weight
    FROM (SELECT DISTINCT unnest([left_text, right_text]) AS text FROM cuts)
    JOIN entries ON same_but_for_case(text, entries.word)
    ORDER BY text, entries.word = text DESC, weight DESC, entries.rowid
),
best AS (
    SELECT DISTINCT ON (cuts.word)
        cuts.word, coalesce(lefts.word, left_text) AS left_word, coalesce(rights.word, right_text) AS right_word, too_short
    FROM cuts
    LEFT JOIN parts AS lefts ON lefts.text = left_text
    LEFT JOIN parts AS rights ON rights.text = right_text
    WHERE is_certain OR (lefts.word IS NOT NULL AND rights.word IS NOT NULL)
    ORDER BY cuts.word, too_short, lefts.weight + rights.weight DESC NULLS LAST, length(gap), cut
)
SELECT
    word,
    left_word,
    right_word,
    'lookup',
    CASE
        WHEN left_word IS NULL THEN 'unsegmented: it is not two entries'
        WHEN too_short THEN 'unsegmented: a part is shorter than min_length = ' || $min_length
    END
FROM words
LEFT JOIN best USING (word);
