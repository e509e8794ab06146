"""Editing a log behind its back, as someone who can write to the database but has no key."""

import sqlite3
from contextlib import closing, contextmanager

import psycopg

from tablewright.log.location import is_postgres


class Database:
    """Statements are in the SQL that both stores share, with ? for a value."""

    def __init__(self, connection):
        self._connection = connection
        self.is_postgres = isinstance(connection, psycopg.Connection)

    def execute(self, statement, *values):
        statement = statement.replace("?", "%s") if self.is_postgres else statement
        cursor = self._connection.execute(statement, values)
        return cursor.fetchall() if cursor.description else None

    def accepts(self, statement, *values):
        try:
            self.execute(statement, *values)
        except (sqlite3.Error, psycopg.Error):
            return False
        return True

    def insert(self, table, row):
        self.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", *row)


@contextmanager
def opened(log):
    if is_postgres(str(log)):
        connection = psycopg.connect(log, autocommit=True, options="-c search_path=tablewright")
    else:
        connection = sqlite3.connect(log, isolation_level=None)
        connection.execute("PRAGMA synchronous = OFF")
        connection.text_factory = lambda data: data.decode(errors="replace")
    with closing(connection):
        yield Database(connection)


def edit(log, statement, *values):
    with opened(log) as database:
        return database.execute(statement, *values)
