-- Format 1 had no response but rt, no formula of the user's own, and no estimates.
ALTER TABLE latency_runs ADD COLUMN IF NOT EXISTS response VARCHAR;
ALTER TABLE latency_runs ADD COLUMN IF NOT EXISTS formula VARCHAR;
ALTER TABLE latency_runs ADD COLUMN IF NOT EXISTS mean_response DOUBLE;
ALTER TABLE latency_runs ADD COLUMN IF NOT EXISTS variables STRUCT(name VARCHAR, measure VARCHAR, applied VARCHAR)[];
ALTER TABLE latency_terms ADD COLUMN IF NOT EXISTS estimate DOUBLE;
ALTER TABLE latency_terms ADD COLUMN IF NOT EXISTS se DOUBLE;
