// Serves Supabase's Auth and Data API on loopback, over a PostgreSQL database that it patches first.
// Prints two addresses: one signs users up at once, and the other asks them to confirm by mail.

import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import { serve } from "@hono/node-server";
import { App } from "@supabase/lite";
import { createPostgresConnection } from "@supabase/lite/postgres";

const { database, key, mailbox, patches } = JSON.parse(process.argv[2]);

// Lite hands its driver JSON that is already text, and misreads an offset that has no minutes.
const json = (oid) => ({
  to: oid,
  from: [oid],
  serialize: (value) => (typeof value === "string" ? value : JSON.stringify(value)),
  parse: JSON.parse,
});

function project(confirmations) {
  const postgresOptions = {
    ...database,
    connection: { TimeZone: "Asia/Kolkata" },
    types: { json: json(114), jsonb: json(3802) },
    onnotice: () => {},
  };
  const email = { send: async (mail) => appendFileSync(mailbox, JSON.stringify(mail) + "\n") };
  return new App({
    connection: createPostgresConnection({ postgresOptions }),
    auth: {
      enabled: true,
      jwt_secret: "a secret for tests, long enough to sign tokens",
      publishable_key: key,
      email: { enable_confirmations: confirmations },
    },
    options: { drivers: { email } },
  });
}

async function listen(app) {
  const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0 });
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

const empty = project(false);
await empty.ensureSystemSchema();
await empty.connection.driver.unsafe("grant usage on schema auth to anon, authenticated");
for (const patch of patches) {
  await empty.connection.driver.unsafe(readFileSync(patch, "utf8"));
}
await empty.connection.close();

console.log(JSON.stringify([await listen(project(false)), await listen(project(true))]));
process.stdin.on("end", () => process.exit()).resume(); // Never outlives the tests.
