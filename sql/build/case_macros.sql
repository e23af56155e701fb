-- The rules of lexstore/language/case.py, which fills in the braces.
CREATE OR REPLACE TEMP MACRO lower_case(text) AS {lowered};
CREATE OR REPLACE TEMP MACRO fold_case(text) AS {folded};
CREATE OR REPLACE TEMP MACRO as_term(text) AS {term};

-- Maße and Masse are two words. Only a spelling in one case throughout, as MASSE or masse, can stand for either.
CREATE OR REPLACE TEMP MACRO same_but_for_case(written, word) AS
    fold_case(written) = fold_case(word)
    AND (lower_case(written) = lower_case(word) OR written IN (fold_case(written), upper(written)));
