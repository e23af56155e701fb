"""Gives an English store the precedents that ship with lexstore."""

from lexstore.language.word_lists import language
from lexstore.language.world import shipped_precedents
from lexstore.store.connection import Connection


def add_shipped_precedents(connection: Connection, language_code: str | None) -> None:
    if language(language_code).code == "en":
        connection.register("shipped", shipped_precedents().to_arrow())
        connection.execute("INSERT INTO precedents BY NAME FROM shipped")
        connection.unregister("shipped")
