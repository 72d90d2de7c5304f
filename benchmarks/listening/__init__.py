"""Sync by listening, through simulated rooms."""
