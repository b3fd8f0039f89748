"""How each job is run, by pgnlake and by its peers. A file for each area."""
