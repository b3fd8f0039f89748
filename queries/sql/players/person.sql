-- The inner macros give NULL for a spelling that has no relative, and so is a person by itself.
CREATE MACRO IF NOT EXISTS {db}.main.person_name(name, fide_id) AS
    coalesce({db}._stored.name_of_person(coalesce(name, ''), coalesce(fide_id, 0)), name);
CREATE MACRO IF NOT EXISTS {db}.main.person_id(name, fide_id) AS coalesce(fide_id, {db}._stored.id_of_person(name));
