-- The trials of the words in the frame `wanted`, in the data set that it names. One row is a trial.
SELECT trials.* EXCLUDE (dataset) FROM trials SEMI JOIN wanted USING (dataset, word) ORDER BY trials.rowid;
