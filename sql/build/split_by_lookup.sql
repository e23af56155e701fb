-- Listed words become two entries, with an optional linking element between them. The split whose parts
-- have the highest geometric mean frequency wins. A part matches exactly, or else ignoring case.
INSERT INTO splits
WITH words AS (
    SELECT word FROM listed_words WHERE left_word IS NULL
),
cuts AS (
    SELECT
        word,
        cut,
        link,
        word[:cut] AS left_text,
        word[cut + length(link) + 1:] AS rest,
        -- The head of a German noun is a noun: Heimweg ends in Weg, not weg.
        CASE WHEN word[1] = lower(word[1]) THEN rest ELSE upper(rest[1]) || rest[2:] END AS right_text
    FROM (SELECT word, unnest(range($min_length, length(word))) AS cut FROM words)
    CROSS JOIN (SELECT unnest($linking::VARCHAR[]) AS link)
    WHERE lower_case(word[cut + 1:cut + length(link)]) = lower_case(link) AND length(right_text) >= $min_length
),
parts AS (
    SELECT DISTINCT ON (text) text, entries.word, ln(1e-9 + coalesce(frequency, 1 / (entries.rowid + 1))) AS weight
    FROM (SELECT DISTINCT unnest([left_text, right_text]) AS text FROM cuts)
    JOIN entries ON same_but_for_case(text, entries.word)
    ORDER BY text, entries.word = text DESC, weight DESC, entries.rowid
),
best AS (
    SELECT DISTINCT ON (cuts.word) cuts.word, lefts.word AS left_word, rights.word AS right_word
    FROM cuts
    JOIN parts AS lefts ON lefts.text = left_text
    JOIN parts AS rights ON rights.text = right_text
    ORDER BY cuts.word, lefts.weight + rights.weight DESC, length(link), cut
)
SELECT
    word,
    left_word,
    right_word,
    'lookup',
    CASE WHEN left_word IS NULL THEN 'unsegmented: it is not two entries' END
FROM words
LEFT JOIN best USING (word);
