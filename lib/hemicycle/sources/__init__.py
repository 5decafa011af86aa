"""Readers of the record: bytes to turns, rosters, and the party on the day. No Spark here."""
