"""Makes a student's copy of the lessons, and keeps it up to date without losing their work."""
