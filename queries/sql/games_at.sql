-- The games that reach a position, each at its first arrival.
CREATE MACRO games_at(fen) AS TABLE
SELECT unnest(_arrivals(fen::VARCHAR), recursive := true);
