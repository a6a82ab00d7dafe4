// Stores the shop through Prisma's client. On SQLite, a second argument is the adapter's timestampFormat.
import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";

import { PrismaLibSql } from "@prisma/adapter-libsql";
import { PrismaPg } from "@prisma/adapter-pg";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import { SchemaEngine } from "@prisma/schema-engine-wasm";

const [url, timestampFormat] = process.argv.slice(2);
const sqlite = url.startsWith("file:");
const provider = sqlite ? "sqlite" : "postgresql";
const adapter = sqlite ? new PrismaLibSql({ url }, { timestampFormat }) : new PrismaPg({ connectionString: url });

// `prisma migrate` would download a native engine, so the same engine runs here as WebAssembly.
const path = `${provider}.prisma`;
const content = readFileSync(new URL(path, import.meta.url), "utf8");
const engine = await SchemaEngine.new(
  { datamodels: [[path, content]] },
  () => {},
  bindMigrationAwareSqlAdapterFactory(adapter),
);
const migration = await engine.diff({
  from: { tag: "empty" },
  to: { tag: "schemaDatamodel", files: [{ path, content }] },
  script: true,
  exitCode: null,
  filters: { externalTables: [], externalEnums: [] },
});
await (await adapter.connect()).executeScript(migration.stdout);

const { PrismaClient } = await import(`./node_modules/.generated/${provider}/index.js`);
const prisma = new PrismaClient({ adapter });
const shop = await json(process.stdin);
await prisma.tenant.createMany({ data: shop.tenants });
await prisma.order.createMany({
  data: shop.orders.map(({ tenant_id, placed_at, expires_at, due_on, pickup_at, ...rest }) => ({
    ...rest,
    tenantId: tenant_id,
    placedAt: new Date(placed_at),
    expiresAt: expires_at && new Date(expires_at),
    ...(sqlite ? {} : { dueOn: new Date(due_on), pickupAt: new Date(`1970-01-01T${pickup_at}Z`) }),
  })),
});
await prisma.$disconnect();
// Left to itself, the process idles for a minute or more after its work is done.
process.exit();
