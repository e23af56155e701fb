-- Brings `candidates` from format 1, which had no precedents.
ALTER TABLE candidates ADD precedents VARCHAR;
ALTER TABLE candidates ADD examples VARCHAR;
