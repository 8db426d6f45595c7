// Run by embedded-template.ts. It opens the embedded database in a folder as the server does, and closes it again.
import { readSettings } from "@/lib/install/settings";
import { openDatabase, openDatabaseAnd } from "@/lib/server/database/open";

const [folder, migrate] = process.argv.slice(2);
const settings = readSettings({});
const database = await (migrate
  ? openDatabase(settings, folder, "db/migrations")
  : openDatabaseAnd(settings, folder, async () => {}));
await database.close();
process.exit(0);
