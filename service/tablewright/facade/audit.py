"""Recorded games: reading them from a log or a sheet, auditing them, and writing them out again."""

from tablewright.audit.claim import Claim
from tablewright.audit.comparison import Comparison
from tablewright.audit.event_tally import EventTally
from tablewright.audit.host_actions import HostAction
from tablewright.audit.importer import Importer
from tablewright.audit.kept_heads import KeptHead, forks
from tablewright.audit.log_source import GameArchived, LogGame, LogSource
from tablewright.audit.notebook import Notebook
from tablewright.audit.player_keys import KeyCheck, PlayerKey
from tablewright.audit.receipts import missing_games
from tablewright.audit.round_tally import RoundTally
from tablewright.audit.rounds import Round, waiting_sentence
from tablewright.audit.sheet_source import SheetGame, SheetSource
from tablewright.audit.signed_game import MAX_ENTRIES, Outline, RecordGame, SignedGame
from tablewright.audit.signing import CutStatus, Invitation, SeatKey, Signing, hints_name
from tablewright.audit.source import Position, RecordedGame, Source
from tablewright.audit.trust import PUBLIC_KEYS_FORMAT, Receipt, Trust, format_public_keys
from tablewright.audit.verdict import Finding, LogFinding, Move, Verdict
from tablewright.checks.flaws import Flaw
from tablewright.checks.ledger_walk import LedgerWalk
from tablewright.checks.proofs import read_proof
from tablewright.ledger import tiles
from tablewright.ledger.heads import Head, read_head
from tablewright.log.errors import LogUnavailable, LogUnreadable
from tablewright.log.location import NO_LOG, is_postgres, open_log
from tablewright.log.sqlite.file import MAGIC
from tablewright.protected_files import PLAYER_KEY_FORMAT
from tablewright.record import json_lines
from tablewright.record.chain import Link, is_id_of, key_id_of
from tablewright.record.events import is_event
from tablewright.record.player_signatures import check_player_key
from tablewright.sheets.writer import event_lines, header_lines
