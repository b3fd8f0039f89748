-- One side of a game. `player` and `opponent` are as the game spells them.
CREATE VIEW player_games AS
SELECT
    game_id, white AS player, person_id(white, white_fide_id) AS fide_id, 'white' AS color, white_elo AS elo,
    black AS opponent, black_elo AS opponent_elo, white_score AS score,
    person_name(white, white_fide_id) AS person,
    person_name(black, black_fide_id) AS opponent_person, person_id(black, black_fide_id) AS opponent_fide_id
FROM games
UNION ALL
SELECT
    game_id, black, person_id(black, black_fide_id), 'black', black_elo, white, white_elo, 1 - white_score,
    person_name(black, black_fide_id), person_name(white, white_fide_id), person_id(white, white_fide_id)
FROM games;
