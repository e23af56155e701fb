-- The ideas that differ between two versions, with their qualities in each.
SELECT changes.*, earlier.quality AS quality_before, later.quality AS quality_after
FROM (SELECT *, row_number() OVER () AS place FROM vocabulary_diff($name, $parent, $version)) AS changes
LEFT JOIN vocabulary($name, version := $parent) AS earlier ON earlier.idea = changes.idea
LEFT JOIN vocabulary($name, version := $version) AS later ON later.idea = changes.idea
ORDER BY place;
