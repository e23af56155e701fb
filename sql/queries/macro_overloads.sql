-- One row for each overload of a macro beside lexstore's public ones.
SELECT lower(function_name), function_type = 'table_macro', parameters, parameter_types, macro_definition
FROM duckdb_functions()
WHERE schema_name = 'main' AND database_name = current_database() AND NOT internal
ORDER BY ALL;
