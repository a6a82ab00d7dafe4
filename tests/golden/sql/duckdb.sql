-- aggregates: over no rows
SELECT sum(t0."total"), avg(t0."total"), min(t0."total"), max(t0."total"), count(t0."total"), count(DISTINCT t0."total"), count(*)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL AND t0."id" < CAST($2 AS BIGINT)
LIMIT 101
-- [1, 0]

-- aggregates: min and max keep the type
SELECT min(t0."issued_on"), max(t0."paid_at"), decode(min(encode((t0."status" COLLATE C))))
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL
LIMIT 101
-- [1]

-- aggregates: median interpolates
SELECT quantile_cont(CAST(t0."quantity" AS DOUBLE), 0.5)
FROM "lines" AS t0
WHERE EXISTS (SELECT 1
FROM "invoices" AS t1
WHERE t1."deleted_at" IS NULL AND t1."id" = t0."invoice_id" AND t1."tenant_id" = CAST($1 AS BIGINT))
LIMIT 101
-- [1]

-- aggregates: join_text in byte order without nulls
SELECT string_agg((t0."note" COLLATE C), ', ' ORDER BY (t0."note" COLLATE C))
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL
LIMIT 101
-- [1]

-- aggregates: a term of aggregates
SELECT (CAST(TRY_CAST(sum(t0."tax") AS DECIMAL(30, 4)) AS DOUBLE) / nullif(CAST(TRY_CAST(sum(t0."total") AS DECIMAL(30, 4)) AS DOUBLE), 0))
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL
LIMIT 101
-- [1]

-- aggregates: grouped by a term with a value in it
SELECT (TRY_CAST(t0."id" AS BIGINT) % nullif(TRY_CAST(CAST($1 AS BIGINT) AS BIGINT), 0)), count(*)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($2 AS BIGINT) AND t0."deleted_at" IS NULL
GROUP BY 1 ORDER BY 1 NULLS LAST
LIMIT 101
-- [2, 1]

-- aggregates: sorted by an aggregate that is not selected
SELECT (t0."status" COLLATE C)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL
GROUP BY (t0."status" COLLATE C) ORDER BY sum(t0."total") DESC NULLS LAST, (t0."status" COLLATE C) DESC NULLS LAST
LIMIT 101
-- [1]

-- aggregates: having not equal
SELECT t0."customer_id", sum(t0."total")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id"
HAVING NOT (sum(t0."total") = CAST($2 AS BIGINT)) ORDER BY t0."customer_id" NULLS LAST
LIMIT 101
-- [1, 140]

-- aggregates: having between
SELECT t0."customer_id", sum(t0."total")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id"
HAVING sum(t0."total") BETWEEN TRY_CAST($2 AS DECIMAL(2, 1)) AND CAST($3 AS BIGINT) ORDER BY t0."customer_id" NULLS LAST
LIMIT 101
-- [1, "9.5", 140]

-- aggregates: having entries all hold
SELECT t0."customer_id", sum(t0."total")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id"
HAVING sum(t0."total") >= CAST($2 AS BIGINT) AND sum(t0."total") <= CAST($3 AS BIGINT) AND sum(t0."total") IS NOT NULL ORDER BY t0."customer_id" NULLS LAST
LIMIT 101
-- [1, 140, 140]

-- aggregates: having a group
SELECT t0."customer_id", sum(t0."total")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id"
HAVING (sum(t0."total") > CAST($2 AS BIGINT) OR sum(t0."total") IS NULL) ORDER BY t0."customer_id" NULLS LAST
LIMIT 101
-- [1, 200]

-- aggregates: having two terms
SELECT t0."customer_id", sum(t0."total")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id"
HAVING min(t0."total") = max(t0."total") ORDER BY t0."customer_id" NULLS LAST
LIMIT 101
-- [1]

-- aggregates: having on a date
SELECT max(t0."issued_on")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id"
HAVING max(t0."issued_on") < CAST($2 AS DATE) ORDER BY t0."customer_id" NULLS LAST
LIMIT 101
-- [1, "2026-04-30"]

-- aggregates: a childless parent is no child
SELECT sum(CASE WHEN t1."invoice_id" IS NOT NULL THEN coalesce(t2."price", CAST($1 AS BIGINT)) END)
FROM "invoices" AS t0 LEFT JOIN "lines" AS t1 ON t1."invoice_id" = t0."id" LEFT JOIN "products" AS t2 ON t2."id" = t1."product_id"
WHERE t0."tenant_id" = CAST($2 AS BIGINT) AND t0."deleted_at" IS NULL
LIMIT 101
-- [1000, 1]

-- aggregates: stddev and join_text beside a branch
SELECT t6.c0, t6.c1, t6.c2
FROM (SELECT max(t5.c0) AS c0, decode(max(encode(t5.c1))) AS c1, max(t5.c2) AS c2
FROM (SELECT CASE WHEN max(abs(CAST(t0."tax" AS DOUBLE))) < 1e140 THEN stddev_samp(CASE WHEN abs(CAST(t0."tax" AS DOUBLE)) < 1e140 THEN CAST(t0."tax" AS DOUBLE) END) END AS c0, CAST(NULL AS VARCHAR)
AS c1, CAST(NULL AS TINYINT) AS c2
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL
UNION ALL SELECT CAST(NULL AS TINYINT) AS c0, string_agg((t3."name" COLLATE C), ', ' ORDER BY (t3."name" COLLATE C)) AS c1, CAST(NULL AS TINYINT) AS c2
FROM "invoices" AS t0 LEFT JOIN (SELECT 1, t1."invoice_id", t1."tag_id"
FROM "invoice_tags" AS t1
WHERE EXISTS (SELECT 1
FROM "tags" AS t2
WHERE t2."tenant_id" = CAST($2 AS BIGINT) AND (t2."retired" IS NULL OR t2."retired" = CAST($3 AS BOOLEAN)) AND t2."id" = t1."tag_id")) AS t1 ON t1."invoice_id" = t0."id" LEFT JOIN "tags" AS t3 ON
t3."id" = t1."tag_id" AND t3."tenant_id" = CAST($4 AS BIGINT) AND (t3."retired" IS NULL OR t3."retired" = CAST($5 AS BOOLEAN))
WHERE t0."tenant_id" = CAST($6 AS BIGINT) AND t0."deleted_at" IS NULL
UNION ALL SELECT CAST(NULL AS TINYINT) AS c0, CAST(NULL AS VARCHAR) AS c1, sum(t4."quantity") AS c2
FROM "invoices" AS t0 LEFT JOIN "lines" AS t4 ON t4."invoice_id" = t0."id"
WHERE t0."tenant_id" = CAST($7 AS BIGINT) AND t0."deleted_at" IS NULL) AS t5) AS t6
LIMIT 101
-- [1, 1, false, 1, false, 1, 1]

-- combinations: a function of a grouped term
SELECT replace(upper(CASE WHEN t0."total" >= CAST($1 AS BIGINT) THEN CAST($2 AS VARCHAR) ELSE CAST($3 AS VARCHAR) END), 'ẞ', 'ß'), count(*)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($4 AS BIGINT) AND t0."deleted_at" IS NULL
GROUP BY CASE WHEN t0."total" >= CAST($1 AS BIGINT) THEN CAST($2 AS VARCHAR) ELSE CAST($3 AS VARCHAR) END ORDER BY 1 NULLS LAST, CASE WHEN t0."total" >= CAST($1 AS BIGINT) THEN CAST($2 AS VARCHAR)
ELSE CAST($3 AS VARCHAR) END NULLS LAST
LIMIT 101
-- [100, "large", "small", 1]

-- combinations: grouped by a constant
SELECT CAST($1 AS VARCHAR), count(*)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($2 AS BIGINT) AND t0."deleted_at" IS NULL
GROUP BY 1
LIMIT 101
-- ["all", 1]

-- combinations: cases of aggregates
SELECT (t0."status" COLLATE C), CASE WHEN count(*) > CAST($1 AS BIGINT) THEN TRY_CAST(sum(t0."total") AS DECIMAL(30, 4)) ELSE CAST($2 AS BIGINT) END
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($3 AS BIGINT) AND t0."deleted_at" IS NULL
GROUP BY (t0."status" COLLATE C) ORDER BY (t0."status" COLLATE C) NULLS LAST
LIMIT 101
-- [1, 0, 1]

-- combinations: a period keeps its spelling through aggregates
SELECT min(CAST(CASE WHEN year(t0."issued_on") BETWEEN -200000 AND 200000 THEN date_trunc('month', TRY_CAST(t0."issued_on" AS TIMESTAMP)) END AS DATE)), count(DISTINCT CAST(CASE WHEN
year(t0."issued_on") BETWEEN -200000 AND 200000 THEN date_trunc('month', TRY_CAST(t0."issued_on" AS TIMESTAMP)) END AS DATE))
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL
LIMIT 101
-- [1]

-- combinations: a window over a term with values
SELECT row_number() OVER (PARTITION BY CASE WHEN t0."total" >= CAST($1 AS BIGINT) THEN CAST($2 AS VARCHAR) ELSE CAST($3 AS VARCHAR) END ORDER BY t0."id")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($4 AS BIGINT) AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [100, "large", "small", 1]

-- combinations: a row count filtered by children counts parents
SELECT t3.c0
FROM (SELECT count(t2.c0) AS c0
FROM (SELECT max(CASE WHEN CASE WHEN t1."quantity" >= CAST($1 AS BIGINT) THEN 1 END IS NOT NULL THEN 1 END) AS c0
FROM "invoices" AS t0 LEFT JOIN "lines" AS t1 ON t1."invoice_id" = t0."id"
WHERE t0."tenant_id" = CAST($2 AS BIGINT) AND t0."deleted_at" IS NULL
GROUP BY t0."id") AS t2) AS t3
LIMIT 101
-- [5, 1]

-- combinations: a subplan on the left
SELECT t0."id"
FROM "customers" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL AND (SELECT count(*) AS c0
FROM "invoices" AS t1
WHERE t1."tenant_id" = CAST($2 AS BIGINT) AND t1."deleted_at" IS NULL AND t1."customer_id" = t0."id") BETWEEN CAST($3 AS BIGINT) AND CAST($4 AS BIGINT) ORDER BY t0."id"
LIMIT 101
-- [1, 1, 1, 1]

-- combinations: a subplan inside a function
SELECT DISTINCT coalesce((SELECT (t1."name" COLLATE C) AS c0
FROM "customers" AS t1
WHERE t1."tenant_id" = CAST($1 AS BIGINT) AND t1."deleted_at" IS NULL AND t1."id" = t0."customer_id"), CAST($2 AS VARCHAR))
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($3 AS BIGINT) AND t0."deleted_at" IS NULL ORDER BY 1 NULLS LAST
LIMIT 101
-- [1, "nobody", 1]

-- combinations: a relation test in having
SELECT t2.c1
FROM (SELECT t0."id" AS c0, (t0."name" COLLATE C) AS c1
FROM "customers" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL
GROUP BY t0."id", (t0."name" COLLATE C)) AS t2
WHERE NOT (EXISTS (SELECT 1
FROM "invoices" AS t1
WHERE t1."tenant_id" = CAST($2 AS BIGINT) AND t1."deleted_at" IS NULL AND t1."customer_id" = t2.c0)) ORDER BY t2.c0 NULLS LAST, t2.c1 NULLS LAST
LIMIT 101
-- [1, 1]

-- combinations: steps inside a subplan
WITH qg_step_0 AS (SELECT t1."customer_id" AS c0, sum(t1."total") AS c1
FROM "invoices" AS t1
WHERE t1."tenant_id" = CAST($1 AS BIGINT) AND t1."deleted_at" IS NULL
GROUP BY t1."customer_id") SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($2 AS BIGINT) AND t0."deleted_at" IS NULL AND t0."total" > (SELECT avg(t2.c1) AS c0
FROM qg_step_0 AS t2) ORDER BY t0."id"
LIMIT 101
-- [1, 1]

-- combinations: a step's months make quarters
WITH qg_step_0 AS (SELECT CAST(CASE WHEN year(t0."issued_on") BETWEEN -200000 AND 200000 THEN date_trunc('month', TRY_CAST(t0."issued_on" AS TIMESTAMP)) END AS DATE) AS c0, sum(t0."total") AS c1
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL
GROUP BY CAST(CASE WHEN year(t0."issued_on") BETWEEN -200000 AND 200000 THEN date_trunc('month', TRY_CAST(t0."issued_on" AS TIMESTAMP)) END AS DATE)) SELECT CAST(CASE WHEN year(t1.c0) BETWEEN -200000
AND 200000 THEN date_trunc('quarter', TRY_CAST(t1.c0 AS TIMESTAMP)) END AS DATE), max(t1.c1)
FROM qg_step_0 AS t1
GROUP BY CAST(CASE WHEN year(t1.c0) BETWEEN -200000 AND 200000 THEN date_trunc('quarter', TRY_CAST(t1.c0 AS TIMESTAMP)) END AS DATE) ORDER BY 1 NULLS LAST
LIMIT 101
-- [1]

-- combinations: fill starts after an excluded period
WITH RECURSIVE qg_step_0 AS (SELECT CAST(CASE WHEN year(t0."issued_on") BETWEEN -200000 AND 200000 THEN date_trunc('month', TRY_CAST(t0."issued_on" AS TIMESTAMP)) END AS DATE) AS c0, count(*) AS c1
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL AND CAST(CASE WHEN year(t0."issued_on") BETWEEN -200000 AND 200000 THEN date_trunc('month', TRY_CAST(t0."issued_on" AS TIMESTAMP))
END AS DATE) > CAST($2 AS DATE) AND CAST(CASE WHEN year(t0."issued_on") BETWEEN -200000 AND 200000 THEN date_trunc('month', TRY_CAST(t0."issued_on" AS TIMESTAMP)) END AS DATE) < CAST($3 AS DATE)
GROUP BY CAST(CASE WHEN year(t0."issued_on") BETWEEN -200000 AND 200000 THEN date_trunc('month', TRY_CAST(t0."issued_on" AS TIMESTAMP)) END AS DATE)), qg_step_1 AS (SELECT t4.c0 AS c0, t4.c1 AS c1
FROM (SELECT CAST(CASE WHEN year(CASE WHEN year(CAST($4 AS DATE)) BETWEEN 1 AND 9999 AND abs(1) <= 120000 THEN CAST(CAST($4 AS DATE) + to_months(1) AS DATE) END) BETWEEN -200000 AND 200000 THEN
date_trunc('month', TRY_CAST(CASE WHEN year(CAST($4 AS DATE)) BETWEEN 1 AND 9999 AND abs(1) <= 120000 THEN CAST(CAST($4 AS DATE) + to_months(1) AS DATE) END AS TIMESTAMP)) END AS DATE) AS c0,
CAST(CASE WHEN year(CAST($5 AS DATE)) BETWEEN -200000 AND 200000 THEN date_trunc('month', TRY_CAST(CAST($5 AS DATE) AS TIMESTAMP)) END AS DATE) AS c1) AS t4
WHERE t4.c0 <= t4.c1
UNION ALL SELECT CASE WHEN year(t5.c0) BETWEEN 1 AND 9999 AND abs(1) <= 120000 THEN CAST(t5.c0 + to_months(1) AS DATE) END AS c0, t5.c1 AS c1
FROM qg_step_1 AS t5
WHERE t5.c0 < t5.c1) SELECT t1.c0, t1.c1
FROM (SELECT t8.c0 AS c0, coalesce(max(t8.c1), CAST($6 AS BIGINT)) AS c1
FROM (SELECT t6.c0 AS c0, t6.c1 AS c1
FROM qg_step_0 AS t6
UNION ALL SELECT t7.c0 AS c0, CAST(NULL AS TINYINT) AS c1
FROM qg_step_1 AS t7) AS t8
GROUP BY t8.c0) AS t1 ORDER BY t1.c0 NULLS LAST
LIMIT 101
-- [1, "2026-02-01", "2026-06-01", "2026-02-01", "2026-05-31", 0]

-- combinations: a join on an inequality and a path
SELECT t0."id", count(*)
FROM "lines" AS t0 LEFT JOIN "products" AS t3 ON t3."id" = t0."product_id"
JOIN "products" AS t2 ON t2."price" > t3."price"
WHERE EXISTS (SELECT 1
FROM "invoices" AS t1
WHERE t1."deleted_at" IS NULL AND t1."id" = t0."invoice_id" AND t1."tenant_id" = CAST($1 AS BIGINT))
GROUP BY t0."id" ORDER BY t0."id"
LIMIT 101
-- [1]

-- errors: counts and filtered aggregates need no new grant
SELECT count(*), sum(CASE WHEN (t0."status" COLLATE C) = CAST($1 AS VARCHAR) THEN t0."total" END)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($2 AS BIGINT) AND t0."deleted_at" IS NULL
LIMIT 101
-- ["paid", 1]

-- errors: distinct and offset need no new grant
SELECT DISTINCT (t0."status" COLLATE C)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL ORDER BY 1 NULLS LAST
LIMIT 101 OFFSET 2
-- [1]

-- limits: pages of groups
SELECT (t0."status" COLLATE C)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL
GROUP BY (t0."status" COLLATE C) ORDER BY count(*) DESC NULLS LAST, (t0."status" COLLATE C) NULLS LAST
LIMIT 4
-- [1]

-- limits: keyset on an instant with nulls first
SELECT t0."id", t0."paid_at", t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL ORDER BY t0."paid_at" NULLS FIRST, t0."id"
LIMIT 3
-- [1]

-- operators: not_in leaves out null
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL AND NOT (t0."total" IN (CAST($2 AS BIGINT), TRY_CAST($3 AS DECIMAL(2, 1)))) ORDER BY t0."id"
LIMIT 101
-- [1, 100, "9.5"]

-- operators: not_like
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL AND NOT (regexp_matches((t0."note" COLLATE C), CAST($2 AS VARCHAR))) ORDER BY t0."id"
LIMIT 101
-- [1, "(?s)[oO][rR][dD][eE][rR]"]

-- operators: or stays inside the scope
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL AND ((t0."status" COLLATE C) = CAST($2 AS VARCHAR) OR t0."total" >= CAST($3 AS BIGINT)) ORDER BY t0."id"
LIMIT 101
-- [1, "paid", 100]

-- operators: not negates the conjunction
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL AND NOT ((t0."status" COLLATE C) = CAST($2 AS VARCHAR) AND t0."total" >= CAST($3 AS BIGINT)) ORDER BY t0."id"
LIMIT 101
-- [1, "paid", 100]

-- operators: not of not
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL AND NOT (NOT (t0."total" >= CAST($2 AS BIGINT))) ORDER BY t0."id"
LIMIT 101
-- [1, 100]

-- operators: two columns leave out null
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL AND t0."total" <> t0."tax" ORDER BY t0."id"
LIMIT 101
-- [1]

-- operators: a function beside column
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL AND month(t0."issued_on") IN (CAST($2 AS BIGINT), CAST($3 AS BIGINT)) ORDER BY t0."id"
LIMIT 101
-- [1, 2, 7]

-- operators: an instant after a whole day
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL AND CAST(t0."paid_at" AS DATE) > t0."issued_on" ORDER BY t0."id"
LIMIT 101
-- [1]

-- operators: two periods
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL AND CAST(CASE WHEN year(t0."issued_on") BETWEEN -200000 AND 200000 THEN date_trunc('week', TRY_CAST(t0."issued_on" AS TIMESTAMP))
END AS DATE) = CAST(CASE WHEN year(CAST(t0."paid_at" AS DATE)) BETWEEN -200000 AND 200000 THEN date_trunc('week', TRY_CAST(CAST(t0."paid_at" AS DATE) AS TIMESTAMP)) END AS DATE) ORDER BY t0."id"
LIMIT 101
-- [1]

-- operators: sort by a term
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL ORDER BY day(t0."issued_on") NULLS LAST, t0."id"
LIMIT 101
-- [1]

-- operators: constants
SELECT CAST($1 AS BIGINT), TRY_CAST($2 AS DECIMAL(2, 1)), CAST($3 AS VARCHAR), CAST($4 AS BOOLEAN)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($5 AS BIGINT) AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 2
-- [1, "2.5", "it's", true, 1]

-- subplans: in a grouped plan
SELECT t0."id"
FROM "customers" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL AND (t0."id" IN (SELECT t1."customer_id" AS c0
FROM "invoices" AS t1
WHERE t1."tenant_id" = CAST($2 AS BIGINT) AND t1."deleted_at" IS NULL
GROUP BY t1."customer_id"
HAVING count(*) > CAST($3 AS BIGINT))) ORDER BY t0."id"
LIMIT 101
-- [1, 1, 1]

-- subplans: an inner limit is honoured
WITH qg_step_0 AS (SELECT t0."total" AS c0
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL ORDER BY t0."total" DESC NULLS LAST, t0."id" DESC
LIMIT 2) SELECT sum(t1.c0)
FROM qg_step_0 AS t1
LIMIT 101
-- [1]

-- subplans: a single row needs no on
WITH qg_step_0 AS (SELECT sum(t0."total") AS c0
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL) SELECT (CAST(t1."total" AS DOUBLE) / nullif(CAST(TRY_CAST(t2.c0 AS DECIMAL(30, 4)) AS DOUBLE), 0))
FROM "invoices" AS t1
JOIN qg_step_0 AS t2 ON 1 = 1
WHERE t1."tenant_id" = CAST($2 AS BIGINT) AND t1."deleted_at" IS NULL AND (t1."status" COLLATE C) = CAST($3 AS VARCHAR) ORDER BY t1."id"
LIMIT 101
-- [1, 1, "paid"]

-- subplans: operators apply from left to right
SELECT t8.c0
FROM (SELECT t6.c0 AS c0
FROM (SELECT t4.c0 AS c0
FROM (SELECT t2.c0 AS c0
FROM (SELECT t0."customer_id" AS c0
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL AND (t0."status" COLLATE C) = CAST($2 AS VARCHAR)) AS t2
UNION SELECT t3.c0 AS c0
FROM (SELECT t1."id" AS c0
FROM "customers" AS t1
WHERE t1."tenant_id" = CAST($3 AS BIGINT) AND t1."deleted_at" IS NULL AND (t1."country" COLLATE C) = CAST($4 AS VARCHAR)) AS t3) AS t4) AS t6 INTERSECT SELECT t7.c0 AS c0
FROM (SELECT t5."id" AS c0
FROM "customers" AS t5
WHERE t5."tenant_id" = CAST($5 AS BIGINT) AND t5."deleted_at" IS NULL AND (t5."country" COLLATE C) = CAST($6 AS VARCHAR)) AS t7) AS t8 ORDER BY t8.c0 NULLS LAST
LIMIT 101
-- [1, "paid", 1, "US", 1, "US"]

-- window_functions: rank with nulls first
SELECT rank() OVER (ORDER BY t0."total" NULLS FIRST)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [1]

-- window_functions: dense_rank
SELECT dense_rank() OVER (ORDER BY t0."total" DESC NULLS LAST)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [1]

-- window_functions: percent_rank
SELECT percent_rank() OVER (ORDER BY t0."total" DESC NULLS LAST)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [1]

-- window_functions: ntile
SELECT ntile(4) OVER (ORDER BY t0."id")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [1]

-- window_functions: lag
SELECT lag(t0."total") OVER (ORDER BY t0."id")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [1]

-- window_functions: lead by two
SELECT lead(t0."id", 2) OVER (ORDER BY t0."id")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [1]

-- window_functions: first_value
SELECT first_value((t0."status" COLLATE C)) OVER (PARTITION BY t0."customer_id" ORDER BY t0."id")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [1]

-- window_functions: aggregates over a partition
SELECT count(*) OVER (PARTITION BY t0."customer_id"), min(t0."total") OVER (PARTITION BY t0."customer_id"), max(t0."total") OVER (PARTITION BY t0."customer_id"), avg(t0."total") OVER (PARTITION BY
t0."customer_id")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [1]

-- window_functions: a window runs after having
SELECT t1.c0, sum(t1.c1) OVER ()
FROM (SELECT t0."customer_id" AS c0, sum(t0."total") AS c1, count(*) AS c2
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id") AS t1
WHERE t1.c2 > CAST($2 AS BIGINT) ORDER BY t1.c0 NULLS LAST
LIMIT 101
-- [1, 1]

-- window_functions: a window's argument in sort means the alias before the column
SELECT t0."id", t0."tax"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL ORDER BY max(t0."tax") OVER (ORDER BY t0."id" ROWS BETWEEN 0 PRECEDING AND CURRENT ROW) NULLS LAST, t0."id"
LIMIT 101
-- [1]

-- window_functions: a window's filters in select mean the column
SELECT t0."tax", count(CASE WHEN t0."total" > CAST($1 AS BIGINT) THEN 1 END) OVER (ORDER BY t0."id" ROWS BETWEEN 0 PRECEDING AND CURRENT ROW)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($2 AS BIGINT) AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [5, 1]

-- window_functions: fill days
WITH RECURSIVE qg_step_0 AS (SELECT t0."issued_on" AS c0, count(*) AS c1
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL AND t0."issued_on" BETWEEN CAST($2 AS DATE) AND CAST($3 AS DATE)
GROUP BY t0."issued_on"), qg_step_1 AS (SELECT t4.c0 AS c0, t4.c1 AS c1
FROM (SELECT CAST($4 AS DATE) AS c0, CAST($5 AS DATE) AS c1) AS t4
WHERE t4.c0 <= t4.c1
UNION ALL SELECT CASE WHEN year(t5.c0) BETWEEN 1 AND 9999 AND abs(1) <= 4000000 THEN t5.c0 + 1 END AS c0, t5.c1 AS c1
FROM qg_step_1 AS t5
WHERE t5.c0 < t5.c1) SELECT t1.c0, t1.c1
FROM (SELECT t8.c0 AS c0, coalesce(max(t8.c1), CAST($6 AS BIGINT)) AS c1
FROM (SELECT t6.c0 AS c0, t6.c1 AS c1
FROM qg_step_0 AS t6
UNION ALL SELECT t7.c0 AS c0, CAST(NULL AS TINYINT) AS c1
FROM qg_step_1 AS t7) AS t8
GROUP BY t8.c0) AS t1 ORDER BY t1.c0 NULLS LAST
LIMIT 101
-- [1, "2026-02-27", "2026-03-01", "2026-02-27", "2026-03-01", 0]

-- window_functions: fill for each other key
WITH RECURSIVE qg_step_0 AS (SELECT t0."customer_id" AS c0, CAST(CASE WHEN year(t0."issued_on") BETWEEN -200000 AND 200000 THEN date_trunc('quarter', TRY_CAST(t0."issued_on" AS TIMESTAMP)) END AS
DATE) AS c1, count(*) AS c2
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND t0."deleted_at" IS NULL AND t0."customer_id" <= CAST($2 AS BIGINT)
GROUP BY t0."customer_id", CAST(CASE WHEN year(t0."issued_on") BETWEEN -200000 AND 200000 THEN date_trunc('quarter', TRY_CAST(t0."issued_on" AS TIMESTAMP)) END AS DATE)), qg_step_1 AS (SELECT t4.c0 AS
c0, t4.c1 AS c1
FROM (SELECT (SELECT min(t2.c1) AS c0
FROM qg_step_0 AS t2) AS c0, (SELECT max(t3.c1) AS c0
FROM qg_step_0 AS t3) AS c1) AS t4
WHERE t4.c0 <= t4.c1
UNION ALL SELECT CASE WHEN year(t5.c0) BETWEEN 1 AND 9999 AND abs(3) <= 120000 THEN CAST(t5.c0 + to_months(3) AS DATE) END AS c0, t5.c1 AS c1
FROM qg_step_1 AS t5
WHERE t5.c0 < t5.c1) SELECT t1.c0, t1.c1, t1.c2
FROM (SELECT t10.c0 AS c0, t10.c1 AS c1, coalesce(max(t10.c2), CAST($3 AS BIGINT)) AS c2
FROM (SELECT t6.c0 AS c0, t6.c1 AS c1, t6.c2 AS c2
FROM qg_step_0 AS t6
UNION ALL SELECT t9.c0 AS c0, t7.c0 AS c1, CAST(NULL AS TINYINT) AS c2
FROM qg_step_1 AS t7
JOIN (SELECT DISTINCT t8.c0 AS c0
FROM qg_step_0 AS t8) AS t9 ON 1 = 1) AS t10
GROUP BY t10.c0, t10.c1) AS t1 ORDER BY t1.c0 NULLS LAST, t1.c1 NULLS LAST
LIMIT 101
-- [1, 2, 0]

-- generated 1
SELECT CASE WHEN regexp_full_match(try(json_extract_string(CASE WHEN json_type(t0."stock", CAST($1 AS VARCHAR)) = 'DOUBLE' THEN replace(replace(regexp_replace(CAST(t0."stock" AS VARCHAR),
'("(?:[^"\\]|\\.)*")|(-?[0-9][0-9.eE+-]*)', '\1' || chr(1) || '\2' || chr(1), 'g'), chr(1) || chr(1), ''), chr(1), '"') ELSE CAST(t0."stock" AS VARCHAR) END, CAST($1 AS VARCHAR))), '-?[0-9]{1,18}')
THEN TRY_CAST(try(json_extract_string(CASE WHEN json_type(t0."stock", CAST($1 AS VARCHAR)) = 'DOUBLE' THEN replace(replace(regexp_replace(CAST(t0."stock" AS VARCHAR),
'("(?:[^"\\]|\\.)*")|(-?[0-9][0-9.eE+-]*)', '\1' || chr(1) || '\2' || chr(1), 'g'), chr(1) || chr(1), ''), chr(1), '"') ELSE CAST(t0."stock" AS VARCHAR) END, CAST($1 AS VARCHAR))) AS BIGINT) END,
t0."id", t0."price", CASE WHEN CAST(t0."id" AS DOUBLE) = 0 THEN CASE sign(t0."id") WHEN 1 THEN 0e0 WHEN 0 THEN 1e0 END WHEN abs(power(t0."id", t0."id")) BETWEEN exp(-69) AND exp(69) THEN
power(t0."id", t0."id") END, CASE WHEN t0."id" > -69e0 AND t0."id" < 69e0 THEN exp(t0."id") END, t0."price", t0."price", t0."id"
FROM "stored_products" AS t0
WHERE NOT (NOT (t0."tenant_id" = CAST($2 AS BIGINT))) AND t0."deleted_at" IS NULL AND t0."price" BETWEEN TRY_CAST($3 AS DECIMAL(2, 1)) AND TRY_CAST($4 AS DECIMAL(3, 1)) ORDER BY t0."price" DESC NULLS
LAST, t0."price" DESC NULLS LAST, t0."id" DESC
LIMIT 101
-- ["/a b/c", 1, "-2.5", "10.5"]

-- generated 2
SELECT (SELECT max(CASE WHEN t2."seen" BETWEEN -62135596800000 AND 253402300799999 THEN make_timestamp(TRY_CAST(round(t2."seen" * 1000.0) AS BIGINT)) END) AS c0
FROM "stored_comments" AS t0 LEFT JOIN "stored_customers" AS t1 ON t1."id" = t0."subject_id" AND (t0."subject_type" COLLATE C) = CAST($1 AS VARCHAR) AND NOT (NOT (t1."tenant_id" = CAST($2 AS BIGINT)))
AND t1."deleted_at" IS NULL LEFT JOIN "stored_customers" AS t2 ON t2."id" = t1."referrer_id" AND NOT (NOT (t2."tenant_id" = CAST($3 AS BIGINT)))
WHERE (t0."tenant_id" = CAST($4 AS BIGINT) OR (t0."tenant_id" IS NULL)) AND t0."deleted_at" IS NULL AND t1."id" > CASE WHEN t1."id" IS NOT NULL THEN length(CASE WHEN contains(substring((t1."email"
COLLATE C), 2), '@') THEN left((t1."email" COLLATE C), 1) || '***' || regexp_extract((t1."email" COLLATE C), '@[^@]*\z') WHEN (t1."email" COLLATE C) IS NOT NULL THEN '***' END) END), (SELECT CASE WHEN
regexp_full_match(CAST($5 AS VARCHAR), '([1-9][0-9]{3}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])-[0-9]{2}-[0-9]{2}([T
]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?(Z|[+-](0[0-9]|1[0-5]):[0-5][0-9])?)?') THEN TRY_CAST(regexp_extract(CAST($5 AS VARCHAR), '^.{10}(.[0-9:.]+)?') AS TIMESTAMP) -
coalesce(TRY_CAST(ltrim(regexp_extract(CAST($5 AS VARCHAR), ':.*([+-]..:..)', 1), '+') || ':00' AS INTERVAL), to_days(0)) END AS c0
FROM "stored_tags" AS t3
WHERE t3."rank" <> t3."rank" AND t3."tenant_id" > t3."rank" ORDER BY 1 NULLS LAST, t3."id"
LIMIT 1)
LIMIT 101
-- ["customer", 1, 1, 1, "2026-04-04T15:59:59.750000+00:00"]

-- generated 3
SELECT count(DISTINCT (t0."phone" COLLATE C)), decode(min(encode((t1."phone" COLLATE C)))), CASE WHEN count(DISTINCT (t0."phone" COLLATE C)) >= 0e0 THEN sqrt(count(DISTINCT (t0."phone" COLLATE C)))
END
FROM "stored_customers" AS t0 LEFT JOIN "stored_customers" AS t1 ON t1."id" = t0."referrer_id" AND NOT (NOT (t1."tenant_id" = CAST($1 AS BIGINT)))
WHERE NOT (NOT (t0."tenant_id" = CAST($2 AS BIGINT))) AND t0."deleted_at" IS NULL ORDER BY 2 NULLS LAST, 1 NULLS LAST
LIMIT 101 OFFSET 2
-- [1, 1]

-- generated 4
WITH qg_step_0 AS (SELECT (t0."name" COLLATE C) AS c0, first_value(t0."id") OVER (PARTITION BY t0."tenant_id" ORDER BY (t0."name" COLLATE C) DESC NULLS LAST, t0."id") AS c1
FROM "stored_tags" AS t0) SELECT t2."priority"
FROM qg_step_0 AS t1
JOIN "stored_invoices" AS t2 ON t1.c1 = year(t2."issued") AND t2."tenant_id" = CAST($1 AS BIGINT) AND NOT (EXISTS (SELECT 1
FROM "stored_lines" AS t3
WHERE t3."invoice_id" = t2."id" AND t3."quantity" < CAST($2 AS BIGINT))) LEFT JOIN "stored_customers" AS t4 ON t4."id" = t2."customer_id" AND NOT (NOT (t4."tenant_id" = CAST($3 AS BIGINT))) AND
t4."deleted_at" IS NULL
WHERE ((t4."region" COLLATE C) IS NOT NULL OR NOT (t2."tenant_id" IN (CAST($4 AS BIGINT), CAST($5 AS BIGINT), CAST($6 AS BIGINT), CAST($7 AS BIGINT)))) ORDER BY quarter(CAST(TRY_CAST(t2."issued" AS
TIMESTAMP) AS DATE)) NULLS LAST, t2."tenant_id" DESC NULLS FIRST, year(t2."issued") DESC NULLS LAST, t2."priority" DESC NULLS LAST
LIMIT 101
-- [1, 0, 1, 2, 1, 2, 1]

-- generated 5
SELECT t2."product_id", year(t0."issued"), CASE WHEN regexp_full_match((t0."code" COLLATE C), '([1-9][0-9]{3}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])-[0-9]{2}-[0-9]{2}([T
]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?(Z|[+-](0[0-9]|1[0-5]):[0-5][0-9])?)?') THEN TRY_CAST(left((t0."code" COLLATE C), 10) AS DATE) END, CASE WHEN CASE WHEN t2."quantity"
BETWEEN -1e9 AND 1e9 THEN TRY_CAST(t2."quantity" AS INTEGER) END >= 1 AND CASE WHEN CAST($1 AS BIGINT) BETWEEN -1e9 AND 1e9 THEN TRY_CAST(CAST($1 AS BIGINT) AS INTEGER) END >= 0 THEN
substring((t0."code" COLLATE C), CASE WHEN t2."quantity" BETWEEN -1e9 AND 1e9 THEN TRY_CAST(t2."quantity" AS INTEGER) END, CASE WHEN CAST($1 AS BIGINT) BETWEEN -1e9 AND 1e9 THEN TRY_CAST(CAST($1 AS
BIGINT) AS INTEGER) END) END, CASE WHEN CASE WHEN t0."priority" >= t0."priority" THEN t0."priority" WHEN t0."priority" < t0."priority" THEN t0."priority" END <= CAST($2 AS BIGINT) THEN CASE WHEN
t0."priority" >= t0."priority" THEN t0."priority" WHEN t0."priority" < t0."priority" THEN t0."priority" END WHEN CASE WHEN t0."priority" >= t0."priority" THEN t0."priority" WHEN t0."priority" <
t0."priority" THEN t0."priority" END > CAST($2 AS BIGINT) THEN CAST($2 AS BIGINT) END, t0."customer_id", t0."tenant_id", t0."id", t2."id"
FROM "stored_invoices" AS t0 LEFT JOIN "stored_lines" AS t2 ON t2."invoice_id" = t0."id"
WHERE t0."tenant_id" = CAST($3 AS BIGINT) AND NOT (EXISTS (SELECT 1
FROM "stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND t1."quantity" < CAST($4 AS BIGINT))) ORDER BY t0."customer_id" NULLS LAST, t0."tenant_id" DESC NULLS FIRST, t0."id" DESC, t2."id" DESC NULLS LAST
LIMIT 101
-- [3, 1, 1, 0]

-- generated 6
SELECT avg(CASE WHEN (try(json_extract_string(CASE WHEN json_type(t2."tier", CAST($1 AS VARCHAR)) = 'DOUBLE' THEN replace(replace(regexp_replace(CAST(t2."tier" AS VARCHAR),
'("(?:[^"\\]|\\.)*")|(-?[0-9][0-9.eE+-]*)', '\1' || chr(1) || '\2' || chr(1), 'g'), chr(1) || chr(1), ''), chr(1), '"') ELSE CAST(t2."tier" AS VARCHAR) END, CAST($1 AS VARCHAR))) >= (t2."region"
COLLATE C) OR t0."tax" >= TRY_CAST($2 AS DECIMAL(2, 1))) THEN t2."credit" END), count(t0."margin"), avg(CASE WHEN (try(json_extract_string(CASE WHEN json_type(t2."tier", CAST($3 AS VARCHAR)) =
'DOUBLE' THEN replace(replace(regexp_replace(CAST(t2."tier" AS VARCHAR), '("(?:[^"\\]|\\.)*")|(-?[0-9][0-9.eE+-]*)', '\1' || chr(1) || '\2' || chr(1), 'g'), chr(1) || chr(1), ''), chr(1), '"') ELSE
CAST(t2."tier" AS VARCHAR) END, CAST($3 AS VARCHAR))) >= (t2."region" COLLATE C) OR t0."tax" >= TRY_CAST($4 AS DECIMAL(2, 1))) THEN t2."credit" END)
FROM "stored_invoices" AS t0 LEFT JOIN "stored_customers" AS t2 ON t2."id" = t0."customer_id" AND NOT (NOT (t2."tenant_id" = CAST($5 AS BIGINT))) AND t2."deleted_at" IS NULL
WHERE t0."tenant_id" = CAST($6 AS BIGINT) AND NOT (EXISTS (SELECT 1
FROM "stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND t1."quantity" < CAST($7 AS BIGINT))) ORDER BY sum(strpos((t0."note" COLLATE C), (t0."note" COLLATE C))) DESC NULLS LAST
LIMIT 101
-- ["/a b/c", "0.3", "/a b/c", "0.3", 1, 1, 0]

-- generated 7
SELECT t0."price", (TRY_CAST(t0."id" AS DECIMAL(19, 4)) - TRY_CAST(t0."price" AS DECIMAL(19, 4))), trim((t0."name" COLLATE C), ' '), t0."id"
FROM "stored_products" AS t0
WHERE NOT (NOT (t0."tenant_id" = CAST($1 AS BIGINT))) AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 6
-- [1]

-- generated 8
SELECT (t0."body" COLLATE C), t0."tenant_id", nullif(TRY_CAST((SELECT t1."id" AS c0
FROM "stored_products" AS t1
WHERE NOT (NOT (t1."tenant_id" = CAST($1 AS BIGINT))) AND t1."deleted_at" IS NULL AND (t1."name" COLLATE C) >= (t0."subject_type" COLLATE C) ORDER BY t1."id"
LIMIT 1) AS BIGINT), TRY_CAST($2 AS DECIMAL(2, 1))), first_value(t0."id") OVER (PARTITION BY (t0."subject_type" COLLATE C) ORDER BY t0."id", t0."id"), dense_rank() OVER (PARTITION BY t0."stars" ORDER
BY t0."subject_id" DESC NULLS LAST)
FROM "stored_comments" AS t0
WHERE (t0."tenant_id" = CAST($3 AS BIGINT) OR (t0."tenant_id" IS NULL)) AND t0."deleted_at" IS NULL AND t0."stars" <= CAST($4 AS BIGINT) AND (t0."subject_type" COLLATE C) > (t0."subject_type" COLLATE
C) ORDER BY t0."tenant_id" NULLS LAST, t0."id"
LIMIT 101 OFFSET 4
-- [1, "0.1", 1, 3]

-- generated 9
SELECT t0."referrer_id", dayofyear(t0."joined")
FROM "stored_customers" AS t0
WHERE NOT (NOT (t0."tenant_id" = CAST($1 AS BIGINT))) AND t0."deleted_at" IS NULL AND NOT ((coalesce(t0."credit", CAST($2 AS BIGINT)) IN (CAST($3 AS BIGINT), TRY_CAST($4 AS DECIMAL(4, 2)), TRY_CAST($5
AS DECIMAL(3, 2)), TRY_CAST($6 AS DECIMAL(3, 2))) OR (t0."id" IN (SELECT t1."id" AS c0
FROM "stored_comments" AS t1
WHERE (t1."tenant_id" = CAST($7 AS BIGINT) OR (t1."tenant_id" IS NULL)) AND t1."deleted_at" IS NULL AND t1."stars" = t0."tenant_id"
GROUP BY t1."id"
HAVING count(*) > CAST($8 AS BIGINT))))) ORDER BY (t0."phone" COLLATE C) DESC NULLS FIRST, CASE WHEN regexp_full_match(CASE WHEN contains(substring((t0."email" COLLATE C), 2), '@') THEN
left((t0."email" COLLATE C), 1) || '***' || regexp_extract((t0."email" COLLATE C), '@[^@]*\z') WHEN (t0."email" COLLATE C) IS NOT NULL THEN '***' END, '-?[0-9]{1,18}') THEN TRY_CAST(CASE WHEN
contains(substring((t0."email" COLLATE C), 2), '@') THEN left((t0."email" COLLATE C), 1) || '***' || regexp_extract((t0."email" COLLATE C), '@[^@]*\z') WHEN (t0."email" COLLATE C) IS NOT NULL THEN
'***' END AS BIGINT) END NULLS LAST, t0."vip" NULLS LAST, t0."id"
LIMIT 101
-- [1, 0, 1, "19.75", "0.35", "1.05", 1, 1]

-- generated 10
SELECT DISTINCT (t0."name" COLLATE C), (SELECT (t1."subject_type" COLLATE C) AS c0
FROM "stored_comments" AS t1
WHERE (t1."tenant_id" = CAST($1 AS BIGINT) OR (t1."tenant_id" IS NULL)) AND t1."deleted_at" IS NULL AND t1."tenant_id" > CASE WHEN t1."tenant_id" BETWEEN CAST($2 AS BIGINT) AND CAST($3 AS BIGINT) THEN
t1."id" ELSE t1."subject_id" END AND t1."stars" <> t1."tenant_id" ORDER BY (t1."subject_type" COLLATE C) NULLS LAST, t1."id"
LIMIT 1)
FROM "stored_tags" AS t0
WHERE (t0."name" COLLATE C) IN (CAST($4 AS VARCHAR), CAST($5 AS VARCHAR), CAST($6 AS VARCHAR))
GROUP BY (t0."name" COLLATE C) ORDER BY 1 NULLS LAST, 2 NULLS LAST
LIMIT 101
-- [1, 1, 3, "a", "ab", "zed"]

-- generated 11
SELECT t1.c0, t1.c1, t1.c2, avg(t1.c1) OVER (PARTITION BY t1.c0)
FROM (SELECT minute(CASE WHEN t0."seen" BETWEEN -62135596800000 AND 253402300799999 THEN make_timestamp(TRY_CAST(round(t0."seen" * 1000.0) AS BIGINT)) END) AS c0, count(coalesce(t0."credit", CAST($1
AS BIGINT))) AS c1, count(CASE WHEN t0."seen" BETWEEN -62135596800000 AND 253402300799999 THEN make_timestamp(TRY_CAST(round(t0."seen" * 1000.0) AS BIGINT)) END) AS c2
FROM "stored_customers" AS t0
WHERE NOT (NOT (t0."tenant_id" = CAST($2 AS BIGINT))) AND t0."deleted_at" IS NULL AND length(CASE WHEN contains(substring((t0."email" COLLATE C), 2), '@') THEN left((t0."email" COLLATE C), 1) || '***'
|| regexp_extract((t0."email" COLLATE C), '@[^@]*\z') WHEN (t0."email" COLLATE C) IS NOT NULL THEN '***' END) <= CAST($3 AS BIGINT) AND (NOT (t0."credit" IN (TRY_CAST($4 AS DECIMAL(3, 2)), CAST($5 AS
BIGINT), TRY_CAST($6 AS DECIMAL(4, 2)), CAST($7 AS BIGINT))) OR length(CASE WHEN contains(substring((t0."email" COLLATE C), 2), '@') THEN left((t0."email" COLLATE C), 1) || '***' ||
regexp_extract((t0."email" COLLATE C), '@[^@]*\z') WHEN (t0."email" COLLATE C) IS NOT NULL THEN '***' END) IN (CAST($8 AS BIGINT), CAST($9 AS BIGINT), CAST($10 AS BIGINT), CAST($11 AS BIGINT)))
GROUP BY minute(CASE WHEN t0."seen" BETWEEN -62135596800000 AND 253402300799999 THEN make_timestamp(TRY_CAST(round(t0."seen" * 1000.0) AS BIGINT)) END)) AS t1
WHERE t1.c2 > CAST($12 AS BIGINT) ORDER BY t1.c0 NULLS LAST
LIMIT 101
-- [0, 1, 3, "0.25", -20, "19.75", 10, -1, 1, 2, 5, 2]

-- generated 12
SELECT CAST($1 AS VARCHAR), try(json_extract_string(CASE WHEN json_type(t0."tier", CAST($2 AS VARCHAR)) = 'DOUBLE' THEN replace(replace(regexp_replace(CAST(t0."tier" AS VARCHAR),
'("(?:[^"\\]|\\.)*")|(-?[0-9][0-9.eE+-]*)', '\1' || chr(1) || '\2' || chr(1), 'g'), chr(1) || chr(1), ''), chr(1), '"') ELSE CAST(t0."tier" AS VARCHAR) END, CAST($2 AS VARCHAR))), t0."joined", t0."id"
FROM "stored_customers" AS t0
WHERE NOT (NOT (t0."tenant_id" = CAST($3 AS BIGINT))) AND t0."deleted_at" IS NULL AND ((t0."name" COLLATE C) < CAST($4 AS VARCHAR) OR month(CAST(CASE WHEN t0."seen" BETWEEN -62135596800000 AND
253402300799999 THEN make_timestamp(TRY_CAST(round(t0."seen" * 1000.0) AS BIGINT)) END AS DATE)) < dayofyear(t0."joined")) ORDER BY t0."joined" NULLS LAST, t0."id"
LIMIT 9
-- ["[REDACTED]", "/a b/c", 1, "x1"]

-- generated 13
SELECT (t0."note" COLLATE C), (t2."region" COLLATE C), t0."tax", CASE WHEN regexp_full_match((t2."region" COLLATE C), '([1-9][0-9]{3}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])-[0-9]{2}-[0-9]{2}([T
]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?(Z|[+-](0[0-9]|1[0-5]):[0-5][0-9])?)?') THEN TRY_CAST(regexp_extract((t2."region" COLLATE C), '^.{10}(.[0-9:.]+)?') AS TIMESTAMP) -
coalesce(TRY_CAST(ltrim(regexp_extract((t2."region" COLLATE C), ':.*([+-]..:..)', 1), '+') || ':00' AS INTERVAL), to_days(0)) END, (CAST(year(t0."issued") AS DOUBLE) / nullif(CAST(CAST($1 AS BIGINT)
AS DOUBLE), 0)), CASE WHEN t0."issued" = CAST($2 AS DATE) THEN CAST($3 AS VARCHAR) WHEN t0."priority" BETWEEN CAST($4 AS BIGINT) AND CAST($5 AS BIGINT) THEN (t0."note" COLLATE C) ELSE
coalesce((t0."note" COLLATE C), (t0."note" COLLATE C)) END, dense_rank() OVER (ORDER BY t0."tax" NULLS LAST)
FROM "stored_invoices" AS t0 LEFT JOIN "stored_customers" AS t2 ON t2."id" = t0."customer_id" AND NOT (NOT (t2."tenant_id" = CAST($6 AS BIGINT))) AND t2."deleted_at" IS NULL
WHERE t0."tenant_id" = CAST($7 AS BIGINT) AND NOT (EXISTS (SELECT 1
FROM "stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND t1."quantity" < CAST($8 AS BIGINT))) ORDER BY t0."id"
LIMIT 1001
-- [5, "2025-12-29", "axb", 0, 1, 1, 1, 0]

-- generated 14
SELECT t0."tenant_id", count(DISTINCT (TRY_CAST(t0."total" AS DECIMAL(19, 4)) - TRY_CAST(t0."tax" AS DECIMAL(19, 4)))), sum(t0."total"), min(year(t0."issued")), CAST($1 AS VARCHAR)
FROM "stored_invoices" AS t0
WHERE t0."tenant_id" = CAST($2 AS BIGINT) AND NOT (EXISTS (SELECT 1
FROM "stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND t1."quantity" < CAST($3 AS BIGINT)))
GROUP BY (t0."status" COLLATE C), t0."tenant_id" ORDER BY min(t0."priority") DESC NULLS LAST, (t0."status" COLLATE C) DESC NULLS LAST, t0."tenant_id" DESC NULLS LAST
LIMIT 101
-- ["abc", 1, 0]

-- generated 15
SELECT year(t0."issued"), t0."priority", TRY_CAST(floor(TRY_CAST((TRY_CAST(t0."total" AS DECIMAL(19, 4)) - TRY_CAST(t0."tax" AS DECIMAL(19, 4))) AS DECIMAL(19, 4))) AS BIGINT), t0."tax",
round(t0."total", 2), t0."id"
FROM "stored_invoices" AS t0
WHERE t0."tenant_id" = CAST($1 AS BIGINT) AND NOT (EXISTS (SELECT 1
FROM "stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND t1."quantity" < CAST($2 AS BIGINT))) ORDER BY t0."id"
LIMIT 9
-- [1, 0]

