"""The store that many replicas share: PostgreSQL."""
