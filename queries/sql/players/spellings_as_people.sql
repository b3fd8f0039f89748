-- With no database, as in `pgnlake.read`, nobody knows the other spellings. players.sql replaces these.
CREATE MACRO person_name(name, fide_id) AS name;
CREATE MACRO person_id(name, fide_id) AS fide_id;
