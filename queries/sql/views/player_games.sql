-- One side of a game. `player` and `opponent` are as the game spells them.
CREATE VIEW IF NOT EXISTS {db}.main.player_games AS
SELECT
    game_id, white AS player, {db}.main.person_id(white, white_fide_id) AS fide_id, 'white' AS color, white_elo AS elo,
    black AS opponent, black_elo AS opponent_elo, white_score AS score,
    {db}.main.person_name(white, white_fide_id) AS person,
    {db}.main.person_name(black, black_fide_id) AS opponent_person, {db}.main.person_id(black, black_fide_id) AS opponent_fide_id
FROM {db}.main.games
UNION ALL
SELECT
    game_id, black, {db}.main.person_id(black, black_fide_id), 'black', black_elo, white, white_elo, 1 - white_score,
    {db}.main.person_name(black, black_fide_id), {db}.main.person_name(white, white_fide_id), {db}.main.person_id(white, white_fide_id)
FROM {db}.main.games;
