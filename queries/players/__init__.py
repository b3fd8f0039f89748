"""Who is who. docs/players.md gives the rules."""
