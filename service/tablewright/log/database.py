"""The connections to one log, which all the parts of its store share."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from tablewright.log.tables import Tables
from tablewright.log.values import Identity


class Database(ABC):
    identity: Identity
    is_outdated: bool
    keeps_derived: bool
    keeps_ledger: bool
    location: str
    tables: Tables

    @abstractmethod
    def check(self) -> None: ...

    @abstractmethod
    def size_bytes(self) -> int: ...

    @abstractmethod
    def close(self) -> None: ...


OwnDatabase = TypeVar("OwnDatabase", bound=Database)


class Part(Generic[OwnDatabase]):
    def __init__(self, database: OwnDatabase) -> None:
        self._db = database
