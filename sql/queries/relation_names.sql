-- The name and kind of each table and view beside lexstore's public ones.
SELECT table_name, 'TABLE' FROM duckdb_tables() WHERE schema_name = 'main' AND database_name = current_database()
UNION ALL
SELECT view_name, 'VIEW' FROM duckdb_views() WHERE schema_name = 'main' AND database_name = current_database() AND NOT internal
