-- Where the data came from. One row is an input file in one section of the manifest.
CREATE TABLE IF NOT EXISTS sources (
    kind         VARCHAR NOT NULL,      -- The manifest's section, such as vectors.
    name         VARCHAR NOT NULL,      -- Its name, unique within the kind.
    path         VARCHAR,               -- Its URL, or its path from the manifest's folder; NULL for a frame.
    hash         VARCHAR,               -- The file's SHA-256.
    licence      VARCHAR,               -- Its terms, as the manifest gives them.
    citation     VARCHAR,               -- Whom to credit, as the manifest gives it.
    rows_read    BIGINT,                -- The rows in the file.
    rows_kept    BIGINT,                -- The rows that the store took.
    rows_skipped BIGINT,                -- The rest.
    skipped      MAP(VARCHAR, BIGINT),  -- The skipped rows by reason.
    notes        VARCHAR[],             -- What else the reader noticed.
    stamp        VARCHAR,               -- The file's size and times. While they stay, it is not hashed again.
    fingerprint  VARCHAR,               -- Digests the hash and the settings. While it stays, it is not read again.
    examples     MAP(VARCHAR, VARCHAR)  -- For a reason in skipped, the first few words or lines.
);
