/** Step N takes the tables from format N to N + 1. A released step never changes: add another. */
const MIGRATIONS = [
  `CREATE TABLE members (
     id TEXT PRIMARY KEY,
     role TEXT NOT NULL,
     name TEXT NOT NULL,
     list_only INTEGER NOT NULL,
     host TEXT,
     last_seen INTEGER,
     version TEXT,
     UNIQUE (role, name)
   );
   CREATE TABLE invitations (
     id TEXT PRIMARY KEY,
     issuer TEXT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
     expires INTEGER NOT NULL,
     role TEXT NOT NULL,
     name TEXT NOT NULL,
     list_only INTEGER NOT NULL,
     host TEXT
   );
   CREATE TABLE used_owner_codes (fingerprint TEXT PRIMARY KEY);`,
  `CREATE TABLE push_keys (id INTEGER PRIMARY KEY, public TEXT NOT NULL, private TEXT NOT NULL);
   CREATE TABLE subscriptions (
     endpoint TEXT PRIMARY KEY,
     device TEXT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
     p256dh TEXT NOT NULL,
     auth TEXT NOT NULL,
     origin TEXT NOT NULL,
     paused_until INTEGER NOT NULL
   );
   CREATE TABLE mutes (
     device TEXT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
     host TEXT NOT NULL,
     pane TEXT NOT NULL,
     instance TEXT NOT NULL,
     PRIMARY KEY (device, host, pane)
   );
   CREATE TABLE pane_events (
     host TEXT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
     pane TEXT NOT NULL,
     sort TEXT NOT NULL,
     told TEXT,
     is_waiting INTEGER NOT NULL,
     PRIMARY KEY (host, pane, sort)
   );`,
];

/** Brings the tables up to this release's format. False if a newer release wrote them, which leaves them untouched. */
export function migrate(storage: DurableObjectStorage): boolean {
  const { sql } = storage;
  return storage.transactionSync(() => {
    sql.exec("CREATE TABLE IF NOT EXISTS format (version INTEGER NOT NULL)");
    const { version } = sql.exec<{ version: number }>("SELECT coalesce(max(version), 0) AS version FROM format").one();
    for (const [index, step] of MIGRATIONS.entries()) {
      if (index < version) continue;
      sql.exec(step);
      sql.exec("INSERT INTO format VALUES (?)", index + 1);
    }
    return version <= MIGRATIONS.length;
  });
}
