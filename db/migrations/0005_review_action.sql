ALTER TABLE "reviews" ADD COLUMN "action" text;--> statement-breakpoint
-- A stored decision always begins {"action":"…". It is read as text because a note may hold a character that json refuses.
UPDATE reviews SET action = split_part(decision, '"', 4) WHERE decision IS NOT NULL;
