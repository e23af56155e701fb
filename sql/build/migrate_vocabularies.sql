-- Brings `vocabularies` from format 1, where a compound had two roots and only a root had a form of its own.
ALTER TABLE vocabularies ALTER idea DROP NOT NULL;
ALTER TABLE vocabularies ADD parts VARCHAR[];
ALTER TABLE vocabularies ADD roots VARCHAR[];
ALTER TABLE vocabularies ADD form_origin VARCHAR;
ALTER TABLE vocabularies ADD rejected_forms VARCHAR[];
ALTER TABLE vocabularies ADD settled BOOLEAN;
ALTER TABLE vocabularies ADD precedents VARCHAR;
