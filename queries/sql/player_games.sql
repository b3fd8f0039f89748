-- One side of a game.
CREATE VIEW player_games AS
SELECT
    game_id, white AS player, white_fide_id AS fide_id, 'white' AS color, white_elo AS elo,
    black AS opponent, black_elo AS opponent_elo, white_score AS score
FROM games
UNION ALL
SELECT game_id, black, black_fide_id, 'black', black_elo, white, white_elo, 1 - white_score
FROM games;
