-- Two companies keep their invoices in one database. Every name and figure is made up.
CREATE TABLE tenants (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL
);

CREATE TABLE customers (
  id INTEGER PRIMARY KEY,
  tenant_id INTEGER NOT NULL REFERENCES tenants,
  name TEXT NOT NULL,
  country TEXT NOT NULL,
  portal_token TEXT
);

CREATE TABLE invoices (
  id INTEGER PRIMARY KEY,
  tenant_id INTEGER NOT NULL REFERENCES tenants,
  customer_id INTEGER NOT NULL REFERENCES customers,
  issued_at DATE NOT NULL,
  status TEXT NOT NULL,
  total DECIMAL(10, 2) NOT NULL,
  internal_margin DECIMAL(10, 2) NOT NULL,
  customer_notes TEXT,
  deleted_at DATETIME
);
CREATE INDEX invoices_by_tenant ON invoices (tenant_id, issued_at);

CREATE TABLE products (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  type TEXT NOT NULL,
  price DECIMAL(10, 2) NOT NULL
);

CREATE TABLE invoice_lines (
  id INTEGER PRIMARY KEY,
  invoice_id INTEGER NOT NULL REFERENCES invoices,
  product_id INTEGER NOT NULL REFERENCES products,
  quantity INTEGER NOT NULL
);
CREATE INDEX lines_by_invoice ON invoice_lines (invoice_id);

CREATE TABLE tags (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL
);

CREATE TABLE invoice_tags (
  invoice_id INTEGER NOT NULL REFERENCES invoices,
  tag_id INTEGER NOT NULL REFERENCES tags,
  assigned_at DATE NOT NULL,
  PRIMARY KEY (invoice_id, tag_id)
);

INSERT INTO tenants VALUES (1, 'North Supply'), (2, 'South Supply');

INSERT INTO customers VALUES
  (1, 1, 'Harbor Bakery', 'US', 'example-token-1'),
  (2, 1, 'Maple Clinic', 'CA', 'example-token-2'),
  (3, 1, 'Quarry Works', 'US', NULL),
  (4, 2, 'Dune Hotel', 'MX', 'example-token-4'),
  (5, 2, 'Reef Divers', 'AU', NULL);

INSERT INTO products VALUES
  (1, 'Hinge', 'widget', 12.50),
  (2, 'Bracket', 'widget', 40),
  (3, 'Installation', 'service', 150),
  (4, 'Inspection', 'service', 90);

INSERT INTO invoices VALUES
  (1, 1, 1, '2026-01-12', 'paid', 275, 80, NULL, NULL),
  (2, 1, 2, '2026-01-28', 'paid', 400, 120, 'Wants paper copies.', NULL),
  (3, 1, 1, '2026-02-09', 'paid', 207.50, 55, NULL, NULL),
  (4, 1, 3, '2026-02-23', 'sent', 900, 310, 'Disputes the second visit.', NULL),
  (5, 1, 2, '2026-03-04', 'paid', 180, 95, NULL, NULL),
  (6, 1, 1, '2026-03-17', 'sent', 62.50, 20, NULL, NULL),
  (7, 1, 3, '2026-03-20', 'draft', 150, 70, NULL, NULL),
  (8, 1, 2, '2026-03-21', 'paid', 4000, 900, 'Entered twice.', '2026-03-22 09:00:00'),
  (9, 2, 4, '2026-01-15', 'paid', 2300, 700, NULL, NULL),
  (10, 2, 5, '2026-02-02', 'void', 90, 40, NULL, NULL),
  (11, 2, 4, '2026-03-11', 'sent', 1250, 380, NULL, NULL),
  (12, 2, 5, '2026-03-25', 'paid', 450, 210, NULL, NULL);

INSERT INTO invoice_lines (invoice_id, product_id, quantity) VALUES
  (1, 1, 10), (1, 3, 1), (2, 2, 10), (3, 1, 3), (3, 2, 2), (3, 4, 1), (4, 2, 15), (4, 3, 2), (5, 4, 2), (6, 1, 5),
  (7, 3, 1), (8, 2, 100), (9, 2, 50), (9, 3, 2), (10, 4, 1), (11, 1, 100), (12, 3, 3);

INSERT INTO tags VALUES (1, 'rush'), (2, 'disputed');
INSERT INTO invoice_tags VALUES
  (1, 1, '2026-01-12'), (4, 1, '2026-02-23'), (4, 2, '2026-03-02'), (11, 1, '2026-03-11');
