-- Both functions are replaced rather than created, because restoring a backup over an install drops only its tables.
-- Indexes hold their results, so a migration that changes one must also rebuild those indexes.

-- A word is a run of letters and digits, so that a path or a command is found by any of its parts. Each Chinese or Japanese
-- character is a word. JSON's field names, timestamps and escapes, and a terminal's colour codes, are left out.
CREATE OR REPLACE FUNCTION search_words(plain text, json_text text, pk bigint) RETURNS tsvector
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
  words text := regexp_replace(json_text, '"timestamp":"[^"\\]*"|"[A-Za-z_]+":(?:true|false|null)?', ' ', 'g');
BEGIN
  IF strpos(words, E'\\') > 0 THEN
    words := replace(replace(replace(replace(words, E'\\\\', ' '), E'\\n', ' '), E'\\t', ' '), E'\\"', ' ');
    words := regexp_replace(words, E'\\\\(?:u001b\\[[0-9;]*[A-Za-z]|u[0-9a-f]{4}|.)', ' ', 'g');
  END IF;
  -- A regular expression pays for each match, so the commonest marks go first.
  words := replace(replace(replace(replace(plain || ' ' || words, '-', ' '), '.', ' '), '/', ' '), ',', ' ');
  words := lower(regexp_replace(words, '[!-/:-@[-`{-~]+', ' ', 'g') COLLATE "C");
  IF octet_length(words) > length(words) THEN
    words := regexp_replace(lower(words), E'[\\u00a0-\\u00bf\\u2000-\\u2bff\\u3000-\\u303f\\ufe0f\\uff01-\\uff0f\\uff1a-\\uff1f\\U0001f000-\\U0001faff]+', ' ', 'g');
    words := regexp_replace(words, E'[\\u3040-\\u30ff\\u3400-\\u9fff]', E' \\& ', 'g');
  END IF;
  -- Not to_tsvector, whose parser takes several times as long. The cast cuts a word that would be too long for an index.
  RETURN array_to_tsvector(array_remove(string_to_array(words || coalesce(' #' || (pk >> 9), ''), ' '), '')::varchar(64)[]);
END
$$;
--> statement-breakpoint
-- The names of a step's changed files, and what its agent said. The text is not read as JSON, which would refuse a NUL in it.
CREATE OR REPLACE FUNCTION search_sightings(sightings text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
BEGIN
  RETURN coalesce(left((
    SELECT string_agg('"' || split_part(left(piece, 4096), '"', 1) || '"', ',')
    FROM unnest((string_to_array(sightings, 'path":"'))[2:]) piece
  ), 100000), '') || left(split_part(split_part(sightings, '"words":[{', 2), '"}]', 1), 20000);
END
$$;
--> statement-breakpoint
CREATE INDEX "attempts_started_at_pk_index" ON "attempts" USING btree ("started_at","pk");--> statement-breakpoint
CREATE INDEX "attempts_words" ON "attempts" USING gin (search_words(coalesce(title, '') || ' ' || coalesce(step_id, ''), coalesce(left(pre, 20000), '') || ' ' || coalesce(left(post, 20000), '') || ' ' || coalesce(search_sightings(sightings), ''), pk)) WITH (gin_pending_list_limit=512);--> statement-breakpoint
CREATE INDEX "calls_created_at_pk_index" ON "calls" USING btree ("created_at","pk");--> statement-breakpoint
CREATE INDEX "calls_words" ON "calls" USING gin (search_words(coalesce(tool, '') || ' ' || coalesce(summary, ''), coalesce(left(args, 8000), '') || ' ' || coalesce(left(edited_args, 8000), '') || ' ' || coalesce(left(error, 2000), '') || ' ' || coalesce(case when octet_length(output) <= 4000 then output else left(output, 2000) || ' … ' || right(output, 2000) end, ''), pk)) WITH (gin_pending_list_limit=512);--> statement-breakpoint
CREATE INDEX "reviews_words" ON "reviews" USING gin (search_words(coalesce(title, '') || ' ' || coalesce(why, '') || ' ' || coalesce(left(search_text, 8000), ''), coalesce(left(request, 8000), '') || ' ' || coalesce(left(decision, 8000), ''), pk)) WITH (gin_pending_list_limit=512);--> statement-breakpoint
CREATE INDEX "runs_words" ON "runs" USING gin (search_words(coalesce(title, '') || ' ' || coalesce(id, '') || ' ' || coalesce(agent, ''), coalesce(left(details, 20000), ''), pk)) WITH (gin_pending_list_limit=512);--> statement-breakpoint
-- Statistics on these would have every ANALYZE work out the words of 30,000 rows, and the search does not use them.
ALTER INDEX attempts_words ALTER COLUMN 1 SET STATISTICS 0;--> statement-breakpoint
ALTER INDEX calls_words ALTER COLUMN 1 SET STATISTICS 0;--> statement-breakpoint
ALTER INDEX reviews_words ALTER COLUMN 1 SET STATISTICS 0;--> statement-breakpoint
ALTER INDEX runs_words ALTER COLUMN 1 SET STATISTICS 0;
