CREATE TABLE customers (id INTEGER PRIMARY KEY, tenant_id INTEGER NOT NULL, name TEXT, api_key TEXT, deleted_at DATETIME);
CREATE TABLE orders (
  id BIGINT PRIMARY KEY, customer_id INTEGER NOT NULL REFERENCES customers (id), total DECIMAL(9, 2), paid BOOLEAN,
  placed INTEGER, sent_at DATETIME
);
INSERT INTO customers VALUES (1, 1, 'North', 'k1', NULL), (2, 1, 'South', 'k2', NULL), (3, 2, 'East', 'k3', NULL);
INSERT INTO orders VALUES
  (1, 1, 10.5, 1, 1767225600, '2026-01-02 10:00:00'), (2, 2, 99, 0, 1769904000, NULL),
  (3, 1, NULL, 1, 1772323200, '2026-03-02 23:30:00'), (4, 3, 7, 1, 1772323200, NULL), (5, 2, 10.5, NULL, NULL, NULL);
