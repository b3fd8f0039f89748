-- Who is who, for a client with no Python: each spelling whose person has another name or id.
CREATE OR REPLACE TABLE {db}._stored.people AS
FROM (VALUES (NULL::VARCHAR, NULL::BIGINT, NULL::VARCHAR, NULL::BIGINT){rows}
) AS people(_spelling, _own_id, _name, _id);
CREATE OR REPLACE MACRO {db}._stored.name_of_person(name, fide_id) AS
    (SELECT _name FROM {db}._stored.people WHERE _spelling = name AND _own_id = fide_id);
CREATE OR REPLACE MACRO {db}._stored.id_of_person(name) AS
    (SELECT _id FROM {db}._stored.people WHERE _spelling = name AND _own_id = 0);
CREATE OR REPLACE MACRO {db}._stored.is_person(name, fide_id, text) AS
    CASE
        WHEN regexp_full_match(text, '[1-9][0-9]*')
        THEN coalesce(nullif(fide_id, 0), {db}._stored.id_of_person(name), 0)::VARCHAR = text
        WHEN text IS NOT NULL THEN error('outside Python, is_player takes only a FIDE id; the view players has names')
    END;
