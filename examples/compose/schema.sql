CREATE TABLE orders (id integer PRIMARY KEY, tenant_id integer NOT NULL, total numeric(10, 2) NOT NULL);
CREATE INDEX ON orders (tenant_id);
INSERT INTO orders VALUES (1, 1, 120), (2, 1, 35.5), (3, 2, 900);
