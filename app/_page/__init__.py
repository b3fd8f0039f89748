"""What the page and Lichess's API need of the engine, beyond the public methods. None of it is exported."""
