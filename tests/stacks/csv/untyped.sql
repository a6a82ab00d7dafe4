-- The shell makes each table from its file's header, with TEXT columns and no keys.
.import --csv tenants.csv tenants
.import --csv orders.csv orders
