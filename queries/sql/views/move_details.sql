-- A move, with what an analyst would otherwise work out. It is replayed in both layouts.
-- The rules for scores are Lichess's. A score is from the mover's side, and is in centipawns or in moves to mate.
CREATE OR REPLACE MACRO {db}._stored.chances(cp) AS 2 / (1 + exp(-0.00368208::DOUBLE * cp)) - 1;
CREATE OR REPLACE MACRO {db}._stored.held_score(cp, is_mating) AS
    CASE WHEN cp > 1000 OR is_mating THEN 1000 WHEN cp < -1000 OR NOT is_mating THEN -1000 ELSE cp END;

CREATE VIEW IF NOT EXISTS {db}.main.move_details AS
WITH
replayed AS NOT MATERIALIZED ({replayed_moves}),
scores AS NOT MATERIALIZED (
    SELECT
        *,
        side * if(ply = 1 AND has_usual_start, 15, eval_cp_before) AS cp_before, side * eval_cp AS cp_after,
        -- A mate in 0 has just been given.
        side * eval_mate_before > 0 AS was_mating, side * eval_mate >= 0 AS is_mating
    FROM (SELECT *, CASE color WHEN 'white' THEN 1 ELSE -1 END AS side FROM replayed)
),
held_scores AS NOT MATERIALIZED (
    SELECT
        *, {db}._stored.held_score(cp_before, was_mating) AS held_before,
        {db}._stored.held_score(cp_after, is_mating) AS held_after
    FROM scores
),
falls AS NOT MATERIALIZED (
    SELECT
        *, 50 * ({db}._stored.chances(held_before) - {db}._stored.chances(held_after)) AS win_percent_lost,
        {db}._stored.chances(cp_before) - {db}._stored.chances(cp_after) AS chances_lost
    FROM held_scores
)
SELECT
    * EXCLUDE (
        packed_moves, white, black, white_elo, black_elo, has_usual_start, side, cp_before, cp_after, was_mating,
        is_mating, held_before, held_after, win_percent_lost, chances_lost
    ),
    _san(packed_moves, ply - 1) AS previous_san, _san(packed_moves, ply + 1) AS next_san,
    _piece_origin(packed_moves, ply) AS piece_origin, _captured_origin(packed_moves, ply) AS captured_origin,
    _material_balance(packed_moves, ply) AS material_balance, _phase(packed_moves, ply) AS phase,
    _legal_move_count(packed_moves, ply) AS legal_move_count,
    if(side = 1, white, black) AS player,
    if(side = 1, white_elo, black_elo) AS player_elo,
    if(side = 1, black_elo, white_elo) AS opponent_elo,
    if(held_after > held_before, 0, held_before - held_after) AS cp_loss,
    50 + 50 * {db}._stored.chances(held_after) AS win_percent,
    CASE
        WHEN win_percent_lost <= 0 THEN 100
        WHEN win_percent_lost > 0 THEN least(100, greatest(0, 103.1668 * exp(-0.0435442 * win_percent_lost) - 2.1669))
    END AS accuracy,
    CASE
        WHEN chances_lost >= 0.3 THEN 'blunder'
        WHEN chances_lost >= 0.2 THEN 'mistake'
        WHEN chances_lost >= 0.1 THEN 'inaccuracy'
        WHEN NOT is_mating AND was_mating THEN 'blunder'
        WHEN NOT is_mating THEN
            CASE WHEN cp_before < -999 THEN 'inaccuracy' WHEN cp_before < -700 THEN 'mistake' WHEN cp_before >= -700 THEN 'blunder' END
        WHEN was_mating THEN
            CASE WHEN cp_after > 999 THEN 'inaccuracy' WHEN cp_after > 700 THEN 'mistake' WHEN cp_after <= 700 THEN 'blunder' END
    END AS judgment,
    _motifs(packed_moves, ply) AS motifs
FROM falls;
