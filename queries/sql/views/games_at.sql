-- The games that reach a position, each at its first arrival.
CREATE MACRO games_at(fen, variant := '') AS TABLE
SELECT unnest(_arrivals(_commit(), fen::VARCHAR, variant::VARCHAR), recursive := true);
