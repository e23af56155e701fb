-- A pool that was given as a frame.
SELECT DISTINCT idea, left_word, right_word, quality
FROM pools
WHERE pool = $pool;
