"""Games that repeat other games. docs/duplicates.md gives the rules."""
