-- One row is a word that a file or a rule has split, or the reason why it is not split.
CREATE OR REPLACE TEMP TABLE splits (word VARCHAR, left_word VARCHAR, right_word VARCHAR, method VARCHAR, failure VARCHAR);
