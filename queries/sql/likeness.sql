-- How duplicates.sql compares names and rounds.
CREATE OR REPLACE TEMP MACRO _folded(text) AS
    trim(regexp_replace(
        regexp_replace(translate(lower(strip_accents(text)), 'øłđı', 'oldi'), '([aou])e', '\1', 'g'),  -- ü may be ue
        '[^\p{L}\p{N},]+', ' ', 'g'
    ));

-- With no comma, the surname may be the first word or the last. Each candidate comes with its given name.
CREATE OR REPLACE TEMP MACRO _parts_of(words, surname, given) AS CASE
    WHEN words[1] = '' THEN NULL
    WHEN given IS NOT NULL THEN {surnames: [surname[1]], givens: [split_part(trim(given), ' ', 1)]}
    WHEN len(words) = 1 THEN {surnames: words, givens: ['']}
    ELSE {surnames: [words[1], words[-1]], givens: [words[2], words[1]]}
END;
CREATE OR REPLACE TEMP MACRO _name_parts(name) AS _parts_of(
    string_split(_folded(name), ' '),
    string_split(string_split(_folded(name), ',')[1], ' '),
    string_split(_folded(name), ',')[2]
);

CREATE OR REPLACE TEMP MACRO _may_be_one_given(one, other, is_lenient) AS CASE
    WHEN regexp_matches(one || other, '[0-9]') THEN one = other
    WHEN length(least(one, other)) <= 3 THEN starts_with(greatest(one, other), least(one, other))
    ELSE jaro_winkler_similarity(one, other) >= if(is_lenient, 0.8, 1)
END;

-- In a long game a name may be transliterated another way, and a name may be missing.
CREATE OR REPLACE TEMP MACRO _are_alike(one, other, is_lenient) AS coalesce(
    list_bool_or(list_transform([[1, 1], [1, -1], [-1, 1], [-1, -1]], lambda pick:
        jaro_winkler_similarity(one.surnames[pick[1]], other.surnames[pick[2]]) >= if(is_lenient, 0.8, 1)
        AND _may_be_one_given(one.givens[pick[1]], other.givens[pick[2]], is_lenient)
    )),
    is_lenient
);

-- Round 3.12 is board 12 of round 3.
CREATE OR REPLACE TEMP MACRO _may_be_one_round(one, other) AS coalesce(
    starts_with(ltrim(one, '0') || '.', ltrim(other, '0') || '.')
    OR starts_with(ltrim(other, '0') || '.', ltrim(one, '0') || '.'),
    true
);
