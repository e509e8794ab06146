"""The store that many replicas share: PostgreSQL.

Each write is one statement, and so one round trip. An append notifies the other replicas, which take that
only as a hint to look. With a synchronous standby, a read also waits until the standby has what it saw.
"""
