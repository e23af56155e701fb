-- The sources that a search can leave out.
SELECT source FROM precedents UNION SELECT source FROM edges UNION SELECT source FROM definitions;
