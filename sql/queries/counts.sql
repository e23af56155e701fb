-- What the store holds of the manifest's data.
SELECT
    (SELECT count(*) FROM entries) AS entries,
    (SELECT count(*) FROM embeddings) AS embeddings,
    (SELECT count(*) FROM segmentations) AS segmentations,
    (SELECT count(*) FROM compounds) AS compounds,
    (SELECT count(*) FROM excluded) AS excluded,
    (SELECT count(*) FROM edges) AS edges,
    (SELECT count(*) FROM definitions) AS definitions,
    (SELECT count(*) FROM precedents) AS precedents,
    (SELECT count(*) FROM latencies) AS latencies,
    (SELECT count(*) FROM norms) AS norms;
