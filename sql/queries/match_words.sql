-- What the store knows of each word of the frame `wanted`, with the leave-one-out measures of the model in `chosen`.
SELECT
    wanted.word,
    entries.frequency,
    entries.pos,
    word_measures.* EXCLUDE (word),
    measures.* EXCLUDE (model, fit, word)
FROM wanted
LEFT JOIN entries ON entries.word = wanted.word
LEFT JOIN word_measures ON word_measures.word = wanted.word
LEFT JOIN measures ON measures.word = wanted.word AND fit = 'leave_one_out' AND model IN (SELECT model FROM chosen);
