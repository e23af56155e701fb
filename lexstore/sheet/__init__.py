"""The language maker's workbook: its columns, reading it, telling their edits, and writing it."""
