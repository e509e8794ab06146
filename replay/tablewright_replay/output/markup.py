"""Writing a page."""

from base64 import b64encode
from hashlib import sha256
from html import escape

from tablewright.facade.commands import safe


def as_markup(text: str) -> str:
    return escape(safe(text))


def pinned(content: str) -> str:
    """How a page's security policy admits this one style sheet or script."""
    return f"'sha256-{b64encode(sha256(content.encode()).digest()).decode()}'"
