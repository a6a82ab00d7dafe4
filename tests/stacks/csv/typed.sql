-- A cell that is no number stays text, even in a REAL column.
CREATE TABLE tenants (id TEXT PRIMARY KEY, name TEXT);
CREATE TABLE orders (
  id INTEGER PRIMARY KEY, tenant_id TEXT REFERENCES tenants (id), reference TEXT, placed_at DATETIME,
  expires_at DATETIME, due_on DATE, pickup_at TIME, total DECIMAL(10, 2), weight REAL, paid BOOLEAN
);
.import --csv --skip 1 tenants.csv tenants
.import --csv --skip 1 orders.csv orders
