-- With no database, as in `pgnlake.read`, nobody knows the other spellings.
CREATE OR REPLACE MACRO {db}._stored.name_of_person(name, fide_id) AS NULL::VARCHAR;
CREATE OR REPLACE MACRO {db}._stored.id_of_person(name) AS NULL::BIGINT;
