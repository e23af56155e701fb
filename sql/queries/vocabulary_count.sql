-- How many vocabularies the store holds.
SELECT count(DISTINCT name) FROM vocabulary_versions;
