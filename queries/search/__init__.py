"""Finding games: from what was asked, through candidates, to hits."""
