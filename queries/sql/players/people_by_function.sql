-- Who is who, asked of Python as it is needed. The number is that of the commit, so a running query keeps its own.
CREATE OR REPLACE MACRO {db}._stored.name_of_person(name, fide_id) AS _name_of_person({commit}, name, fide_id);
CREATE OR REPLACE MACRO {db}._stored.id_of_person(name) AS _id_of_person({commit}, name, 0);
CREATE OR REPLACE MACRO {db}._stored.is_person(name, fide_id, text) AS
    list_contains(string_split(_spellings_meant({commit}, text), chr(10)), fide_id || ' ' || name);
