-- Where the search options of a query matched. With none there are no rows; `narrowed_views` gives it those of a search.
CREATE MACRO IF NOT EXISTS {db}.main.search_hits() AS TABLE
SELECT NULL::BIGINT AS game_id, NULL::INTEGER AS ply, NULL::INTEGER AS variation WHERE false;
