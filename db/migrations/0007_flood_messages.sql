ALTER TABLE "deliveries" ADD COLUMN "key_id" text;--> statement-breakpoint
CREATE INDEX "deliveries_of_key" ON "deliveries" USING btree ("channel_pk","key_id","pk") WHERE key_id is not null;