-- Every word that wants a vector, constituents included.
CREATE OR REPLACE TEMP TABLE mentions AS
SELECT word FROM entries
UNION SELECT unnest([left_word, right_word]) FROM splits WHERE failure IS NULL
UNION SELECT word FROM part_readings
UNION SELECT word FROM written_words WHERE word NOT IN (SELECT written FROM respellings);
