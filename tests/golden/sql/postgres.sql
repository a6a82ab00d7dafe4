-- aggregates: over no rows
SELECT sum(t0."total"), avg(t0."total"), min(t0."total"), max(t0."total"), count(t0."total"), count(DISTINCT t0."total"), count(*)
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL AND t0."id" < $2::bigint
LIMIT 101
-- [1, 0]

-- aggregates: min and max keep the type
SELECT min(t0."issued_on"), max((t0."paid_at" AT TIME ZONE 'UTC')), substr(CAST(min(t0."status") AS text), 1, 263168)
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL
LIMIT 101
-- [1]

-- aggregates: median interpolates
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY CASE WHEN abs(CAST(t0."quantity" AS numeric)) BETWEEN 3e-324 AND 1.7976931348623157e308 THEN CAST(t0."quantity" AS float8) WHEN
abs(CAST(t0."quantity" AS numeric)) < 1 THEN 0 ELSE sign(t0."quantity") * CAST('Infinity' AS float8) END)
FROM "public"."lines" AS t0
WHERE EXISTS (SELECT 1
FROM "public"."invoices" AS t1
WHERE t1."deleted_at" IS NULL AND t1."id" = t0."invoice_id" AND t1."tenant_id" = $1::bigint)
LIMIT 101
-- [1]

-- aggregates: join_text in byte order without nulls
SELECT substr(CAST(string_agg(t0."note", ', ' ORDER BY CAST(t0."note" AS text) COLLATE "C") AS text), 1, 263168)
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL
LIMIT 101
-- [1]

-- aggregates: a term of aggregates
SELECT (CAST(sum(t0."tax") AS numeric) / nullif(CAST(sum(t0."total") AS numeric), 0))
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL
LIMIT 101
-- [1]

-- aggregates: grouped by a term with a value in it
SELECT mod(CAST(t0."id" AS numeric), nullif(CAST($1::bigint AS numeric), 0)), count(*)
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $2::bigint AND t0."deleted_at" IS NULL
GROUP BY 1 ORDER BY 1 NULLS LAST
LIMIT 101
-- [2, 1]

-- aggregates: sorted by an aggregate that is not selected
SELECT t0."status"
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL
GROUP BY t0."status" ORDER BY sum(t0."total") DESC NULLS LAST, t0."status" DESC NULLS LAST
LIMIT 101
-- [1]

-- aggregates: having not equal
SELECT t0."customer_id", sum(t0."total")
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id"
HAVING NOT (sum(t0."total") = $2::bigint) ORDER BY t0."customer_id" NULLS LAST
LIMIT 101
-- [1, 140]

-- aggregates: having between
SELECT t0."customer_id", sum(t0."total")
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id"
HAVING sum(t0."total") BETWEEN $2::numeric AND $3::bigint ORDER BY t0."customer_id" NULLS LAST
LIMIT 101
-- [1, "9.5", 140]

-- aggregates: having entries all hold
SELECT t0."customer_id", sum(t0."total")
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id"
HAVING sum(t0."total") >= $2::bigint AND sum(t0."total") <= $3::bigint AND sum(t0."total") IS NOT NULL ORDER BY t0."customer_id" NULLS LAST
LIMIT 101
-- [1, 140, 140]

-- aggregates: having a group
SELECT t0."customer_id", sum(t0."total")
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id"
HAVING (sum(t0."total") > $2::bigint OR sum(t0."total") IS NULL) ORDER BY t0."customer_id" NULLS LAST
LIMIT 101
-- [1, 200]

-- aggregates: having two terms
SELECT t0."customer_id", sum(t0."total")
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id"
HAVING min(t0."total") = max(t0."total") ORDER BY t0."customer_id" NULLS LAST
LIMIT 101
-- [1]

-- aggregates: having on a date
SELECT max(t0."issued_on")
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id"
HAVING max(t0."issued_on") < $2::date ORDER BY t0."customer_id" NULLS LAST
LIMIT 101
-- [1, "2026-04-30"]

-- aggregates: a childless parent is no child
SELECT sum(CASE WHEN t1."invoice_id" IS NOT NULL THEN coalesce(t2."price", $1::bigint) END)
FROM "public"."invoices" AS t0 LEFT JOIN "public"."lines" AS t1 ON t1."invoice_id" = t0."id" LEFT JOIN "public"."products" AS t2 ON t2."id" = t1."product_id"
WHERE t0."tenant_id" = $2::bigint AND t0."deleted_at" IS NULL
LIMIT 101
-- [1000, 1]

-- aggregates: stddev and join_text beside a branch
SELECT t6.c0, CASE WHEN octet_length(CAST(t6.c1 AS text)) > 263168 THEN substr(CAST(t6.c1 AS text), 1, 263168) ELSE CAST(t6.c1 AS text) END, t6.c2
FROM (SELECT max(t5.c0) AS c0, max(t5.c1) AS c1, max(t5.c2) AS c2
FROM (SELECT stddev_samp(t0."tax") AS c0, NULL::text AS c1, NULL::numeric AS c2
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL
UNION ALL SELECT NULL::numeric AS c0, string_agg(t3."name", ', ' ORDER BY CAST(t3."name" AS text) COLLATE "C") AS c1, NULL::numeric AS c2
FROM "public"."invoices" AS t0 LEFT JOIN "public"."invoice_tags" AS t1 ON t1."invoice_id" = t0."id" AND EXISTS (SELECT 1
FROM "public"."tags" AS t2
WHERE t2."tenant_id" = $2::bigint AND (t2."retired" IS NULL OR t2."retired" = $3::boolean) AND t2."id" = t1."tag_id") LEFT JOIN "public"."tags" AS t3 ON t3."id" = t1."tag_id" AND t3."tenant_id" =
$4::bigint AND (t3."retired" IS NULL OR t3."retired" = $5::boolean)
WHERE t0."tenant_id" = $6::bigint AND t0."deleted_at" IS NULL
UNION ALL SELECT NULL::numeric AS c0, NULL::text AS c1, sum(t4."quantity") AS c2
FROM "public"."invoices" AS t0 LEFT JOIN "public"."lines" AS t4 ON t4."invoice_id" = t0."id"
WHERE t0."tenant_id" = $7::bigint AND t0."deleted_at" IS NULL) AS t5) AS t6
LIMIT 101
-- [1, 1, false, 1, false, 1, 1]

-- combinations: a function of a grouped term
SELECT upper(CASE WHEN t0."total" >= $1::bigint THEN $2::text ELSE $3::text END), count(*)
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $4::bigint AND t0."deleted_at" IS NULL
GROUP BY CASE WHEN t0."total" >= $1::bigint THEN $2::text ELSE $3::text END ORDER BY 1 NULLS LAST, CASE WHEN t0."total" >= $1::bigint THEN $2::text ELSE $3::text END NULLS LAST
LIMIT 101
-- [100, "large", "small", 1]

-- combinations: grouped by a constant
SELECT $1::text, count(*)
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $2::bigint AND t0."deleted_at" IS NULL
GROUP BY 1
LIMIT 101
-- ["all", 1]

-- combinations: cases of aggregates
SELECT t0."status", CASE WHEN count(*) > $1::bigint THEN sum(t0."total") ELSE $2::bigint END
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $3::bigint AND t0."deleted_at" IS NULL
GROUP BY t0."status" ORDER BY t0."status" NULLS LAST
LIMIT 101
-- [1, 0, 1]

-- combinations: a period keeps its spelling through aggregates
SELECT min(CAST(date_trunc('month', CAST(CASE WHEN t0."issued_on" BETWEEN '1000-01-01 BC' AND '200000-01-01' THEN t0."issued_on" END AS timestamp)) AS date)), count(DISTINCT CAST(date_trunc('month',
CAST(CASE WHEN t0."issued_on" BETWEEN '1000-01-01 BC' AND '200000-01-01' THEN t0."issued_on" END AS timestamp)) AS date))
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL
LIMIT 101
-- [1]

-- combinations: a window over a term with values
SELECT row_number() OVER (PARTITION BY CASE WHEN t0."total" >= $1::bigint THEN $2::text ELSE $3::text END ORDER BY t0."id")
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $4::bigint AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [100, "large", "small", 1]

-- combinations: a row count filtered by children counts parents
SELECT t3.c0
FROM (SELECT count(t2.c0) AS c0
FROM (SELECT max(CASE WHEN CASE WHEN t1."quantity" >= $1::bigint THEN 1 END IS NOT NULL THEN 1 END) AS c0
FROM "public"."invoices" AS t0 LEFT JOIN "public"."lines" AS t1 ON t1."invoice_id" = t0."id"
WHERE t0."tenant_id" = $2::bigint AND t0."deleted_at" IS NULL
GROUP BY t0."id") AS t2) AS t3
LIMIT 101
-- [5, 1]

-- combinations: a subplan on the left
SELECT t0."id"
FROM "public"."customers" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL AND (SELECT count(*) AS c0
FROM "public"."invoices" AS t1
WHERE t1."tenant_id" = $2::bigint AND t1."deleted_at" IS NULL AND t1."customer_id" = t0."id") BETWEEN $3::bigint AND $4::bigint ORDER BY t0."id"
LIMIT 101
-- [1, 1, 1, 1]

-- combinations: a subplan inside a function
SELECT DISTINCT coalesce((SELECT t1."name" AS c0
FROM "public"."customers" AS t1
WHERE t1."tenant_id" = $1::bigint AND t1."deleted_at" IS NULL AND t1."id" = t0."customer_id"), $2::text)
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $3::bigint AND t0."deleted_at" IS NULL ORDER BY 1 NULLS LAST
LIMIT 101
-- [1, "nobody", 1]

-- combinations: a relation test in having
SELECT CASE WHEN octet_length(CAST(t2.c1 AS text)) > 263168 THEN substr(CAST(t2.c1 AS text), 1, 263168) ELSE CAST(t2.c1 AS text) END
FROM (SELECT t0."id" AS c0, t0."name" AS c1
FROM "public"."customers" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL
GROUP BY t0."id", t0."name") AS t2
WHERE NOT (EXISTS (SELECT 1
FROM "public"."invoices" AS t1
WHERE t1."tenant_id" = $2::bigint AND t1."deleted_at" IS NULL AND t1."customer_id" = t2.c0)) ORDER BY t2.c0 NULLS LAST, t2.c1 NULLS LAST
LIMIT 101
-- [1, 1]

-- combinations: steps inside a subplan
WITH qg_step_0 AS (SELECT t1."customer_id" AS c0, sum(t1."total") AS c1
FROM "public"."invoices" AS t1
WHERE t1."tenant_id" = $1::bigint AND t1."deleted_at" IS NULL
GROUP BY t1."customer_id") SELECT t0."id"
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $2::bigint AND t0."deleted_at" IS NULL AND t0."total" > (SELECT avg(t2.c1) AS c0
FROM qg_step_0 AS t2) ORDER BY t0."id"
LIMIT 101
-- [1, 1]

-- combinations: a step's months make quarters
WITH qg_step_0 AS (SELECT CAST(date_trunc('month', CAST(CASE WHEN t0."issued_on" BETWEEN '1000-01-01 BC' AND '200000-01-01' THEN t0."issued_on" END AS timestamp)) AS date) AS c0, sum(t0."total") AS c1
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL
GROUP BY CAST(date_trunc('month', CAST(CASE WHEN t0."issued_on" BETWEEN '1000-01-01 BC' AND '200000-01-01' THEN t0."issued_on" END AS timestamp)) AS date)) SELECT CAST(date_trunc('quarter', CAST(CASE
WHEN t1.c0 BETWEEN '1000-01-01 BC' AND '200000-01-01' THEN t1.c0 END AS timestamp)) AS date), max(t1.c1)
FROM qg_step_0 AS t1
GROUP BY CAST(date_trunc('quarter', CAST(CASE WHEN t1.c0 BETWEEN '1000-01-01 BC' AND '200000-01-01' THEN t1.c0 END AS timestamp)) AS date) ORDER BY 1 NULLS LAST
LIMIT 101
-- [1]

-- combinations: fill starts after an excluded period
WITH RECURSIVE qg_step_0 AS (SELECT CAST(date_trunc('month', CAST(CASE WHEN t0."issued_on" BETWEEN '1000-01-01 BC' AND '200000-01-01' THEN t0."issued_on" END AS timestamp)) AS date) AS c0, count(*) AS
c1
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL AND CAST(date_trunc('month', CAST(CASE WHEN t0."issued_on" BETWEEN '1000-01-01 BC' AND '200000-01-01' THEN t0."issued_on" END AS
timestamp)) AS date) > $2::date AND CAST(date_trunc('month', CAST(CASE WHEN t0."issued_on" BETWEEN '1000-01-01 BC' AND '200000-01-01' THEN t0."issued_on" END AS timestamp)) AS date) < $3::date
GROUP BY CAST(date_trunc('month', CAST(CASE WHEN t0."issued_on" BETWEEN '1000-01-01 BC' AND '200000-01-01' THEN t0."issued_on" END AS timestamp)) AS date)), qg_step_1 AS (SELECT t4.c0 AS c0, t4.c1 AS
c1
FROM (SELECT CAST(date_trunc('month', CAST(CASE WHEN CASE WHEN $4::date BETWEEN '0001-01-01' AND '9999-12-31 23:59:59.999999' AND abs(1) <= 50000 THEN CAST($4::date + make_interval(months => 1) AS
date) END BETWEEN '1000-01-01 BC' AND '200000-01-01' THEN CASE WHEN $4::date BETWEEN '0001-01-01' AND '9999-12-31 23:59:59.999999' AND abs(1) <= 50000 THEN CAST($4::date + make_interval(months => 1)
AS date) END END AS timestamp)) AS date) AS c0, CAST(date_trunc('month', CAST(CASE WHEN $5::date BETWEEN '1000-01-01 BC' AND '200000-01-01' THEN $5::date END AS timestamp)) AS date) AS c1) AS t4
WHERE t4.c0 <= t4.c1
UNION ALL SELECT CASE WHEN t5.c0 BETWEEN '0001-01-01' AND '9999-12-31 23:59:59.999999' AND abs(1) <= 50000 THEN CAST(t5.c0 + make_interval(months => 1) AS date) END AS c0, t5.c1 AS c1
FROM qg_step_1 AS t5
WHERE t5.c0 < t5.c1) SELECT t1.c0, t1.c1
FROM (SELECT t8.c0 AS c0, coalesce(max(t8.c1), $6::bigint) AS c1
FROM (SELECT t6.c0 AS c0, t6.c1 AS c1
FROM qg_step_0 AS t6
UNION ALL SELECT t7.c0 AS c0, NULL::numeric AS c1
FROM qg_step_1 AS t7) AS t8
GROUP BY t8.c0) AS t1 ORDER BY t1.c0 NULLS LAST
LIMIT 101
-- [1, "2026-02-01", "2026-06-01", "2026-02-01", "2026-05-31", 0]

-- combinations: a join on an inequality and a path
SELECT t0."id", count(*)
FROM "public"."lines" AS t0 LEFT JOIN "public"."products" AS t3 ON t3."id" = t0."product_id"
JOIN "public"."products" AS t2 ON t2."price" > t3."price"
WHERE EXISTS (SELECT 1
FROM "public"."invoices" AS t1
WHERE t1."deleted_at" IS NULL AND t1."id" = t0."invoice_id" AND t1."tenant_id" = $1::bigint)
GROUP BY t0."id" ORDER BY t0."id"
LIMIT 101
-- [1]

-- errors: counts and filtered aggregates need no new grant
SELECT count(*), sum(CASE WHEN t0."status" = $1 THEN t0."total" END)
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $2::bigint AND t0."deleted_at" IS NULL
LIMIT 101
-- ["paid", 1]

-- errors: distinct and offset need no new grant
SELECT DISTINCT t0."status"
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL ORDER BY 1 NULLS LAST
LIMIT 101 OFFSET $2
-- [1, 2]

-- limits: pages of groups
SELECT t0."status"
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL
GROUP BY t0."status" ORDER BY count(*) DESC NULLS LAST, t0."status" NULLS LAST
LIMIT 4
-- [1]

-- limits: keyset on an instant with nulls first
SELECT t0."id", (t0."paid_at" AT TIME ZONE 'UTC'), t0."id"
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL ORDER BY t0."paid_at" NULLS FIRST, t0."id"
LIMIT 3
-- [1]

-- operators: not_in leaves out null
SELECT t0."id"
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL AND NOT (t0."total" IN ($2::bigint, $3::numeric)) ORDER BY t0."id"
LIMIT 101
-- [1, 100, "9.5"]

-- operators: not_like
SELECT t0."id"
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL AND NOT (CAST(t0."note" AS text) COLLATE "C" ILIKE $2::text) ORDER BY t0."id"
LIMIT 101
-- [1, "%order%"]

-- operators: or stays inside the scope
SELECT t0."id"
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL AND (t0."status" = $2 OR t0."total" >= $3::bigint) ORDER BY t0."id"
LIMIT 101
-- [1, "paid", 100]

-- operators: not negates the conjunction
SELECT t0."id"
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL AND NOT (t0."status" = $2 AND t0."total" >= $3::bigint) ORDER BY t0."id"
LIMIT 101
-- [1, "paid", 100]

-- operators: not of not
SELECT t0."id"
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL AND NOT (NOT (t0."total" >= $2::bigint)) ORDER BY t0."id"
LIMIT 101
-- [1, 100]

-- operators: two columns leave out null
SELECT t0."id"
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL AND t0."total" <> t0."tax" ORDER BY t0."id"
LIMIT 101
-- [1]

-- operators: a function beside column
SELECT t0."id"
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL AND extract(month FROM t0."issued_on") IN ($2::bigint, $3::bigint) ORDER BY t0."id"
LIMIT 101
-- [1, 2, 7]

-- operators: an instant after a whole day
SELECT t0."id"
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL AND CAST((t0."paid_at" AT TIME ZONE 'UTC') AS date) > t0."issued_on" ORDER BY t0."id"
LIMIT 101
-- [1]

-- operators: two periods
SELECT t0."id"
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL AND CAST(date_trunc('week', CAST(CASE WHEN t0."issued_on" BETWEEN '1000-01-01 BC' AND '200000-01-01' THEN t0."issued_on" END AS
timestamp)) AS date) = CAST(date_trunc('week', CAST(CASE WHEN CAST((t0."paid_at" AT TIME ZONE 'UTC') AS date) BETWEEN '1000-01-01 BC' AND '200000-01-01' THEN CAST((t0."paid_at" AT TIME ZONE 'UTC') AS
date) END AS timestamp)) AS date) ORDER BY t0."id"
LIMIT 101
-- [1]

-- operators: sort by a term
SELECT t0."id"
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL ORDER BY extract(day FROM t0."issued_on") NULLS LAST, t0."id"
LIMIT 101
-- [1]

-- operators: constants
SELECT $1::bigint, $2::numeric, $3::text, $4::boolean
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $5::bigint AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 2
-- [1, "2.5", "it's", true, 1]

-- subplans: in a grouped plan
SELECT t0."id"
FROM "public"."customers" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL AND (t0."id" IN (SELECT t1."customer_id" AS c0
FROM "public"."invoices" AS t1
WHERE t1."tenant_id" = $2::bigint AND t1."deleted_at" IS NULL
GROUP BY t1."customer_id"
HAVING count(*) > $3::bigint)) ORDER BY t0."id"
LIMIT 101
-- [1, 1, 1]

-- subplans: an inner limit is honoured
WITH qg_step_0 AS (SELECT t0."total" AS c0
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL ORDER BY t0."total" DESC NULLS LAST, t0."id" DESC
LIMIT 2) SELECT sum(t1.c0)
FROM qg_step_0 AS t1
LIMIT 101
-- [1]

-- subplans: a single row needs no on
WITH qg_step_0 AS (SELECT sum(t0."total") AS c0
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL) SELECT (CAST(t1."total" AS numeric) / nullif(CAST(t2.c0 AS numeric), 0))
FROM "public"."invoices" AS t1
JOIN qg_step_0 AS t2 ON 1 = 1
WHERE t1."tenant_id" = $2::bigint AND t1."deleted_at" IS NULL AND t1."status" = $3 ORDER BY t1."id"
LIMIT 101
-- [1, 1, "paid"]

-- subplans: operators apply from left to right
SELECT t8.c0
FROM (SELECT t6.c0 AS c0
FROM (SELECT t4.c0 AS c0
FROM (SELECT t2.c0 AS c0
FROM (SELECT t0."customer_id" AS c0
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL AND t0."status" = $2) AS t2
UNION SELECT t3.c0 AS c0
FROM (SELECT t1."id" AS c0
FROM "public"."customers" AS t1
WHERE t1."tenant_id" = $3::bigint AND t1."deleted_at" IS NULL AND t1."country" = $4) AS t3) AS t4) AS t6 INTERSECT SELECT t7.c0 AS c0
FROM (SELECT t5."id" AS c0
FROM "public"."customers" AS t5
WHERE t5."tenant_id" = $5::bigint AND t5."deleted_at" IS NULL AND t5."country" = $6) AS t7) AS t8 ORDER BY t8.c0 NULLS LAST
LIMIT 101
-- [1, "paid", 1, "US", 1, "US"]

-- window_functions: rank with nulls first
SELECT rank() OVER (ORDER BY t0."total" NULLS FIRST)
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [1]

-- window_functions: dense_rank
SELECT dense_rank() OVER (ORDER BY t0."total" DESC NULLS LAST)
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [1]

-- window_functions: percent_rank
SELECT percent_rank() OVER (ORDER BY t0."total" DESC NULLS LAST)
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [1]

-- window_functions: ntile
SELECT ntile(4) OVER (ORDER BY t0."id")
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [1]

-- window_functions: lag
SELECT lag(t0."total") OVER (ORDER BY t0."id")
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [1]

-- window_functions: lead by two
SELECT lead(t0."id", 2) OVER (ORDER BY t0."id")
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [1]

-- window_functions: first_value
SELECT substr(CAST(first_value(t0."status") OVER (PARTITION BY t0."customer_id" ORDER BY t0."id") AS text), 1, 263168)
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [1]

-- window_functions: aggregates over a partition
SELECT count(*) OVER (PARTITION BY t0."customer_id"), min(t0."total") OVER (PARTITION BY t0."customer_id"), max(t0."total") OVER (PARTITION BY t0."customer_id"), avg(t0."total") OVER (PARTITION BY
t0."customer_id")
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [1]

-- window_functions: a window runs after having
SELECT t1.c0, sum(t1.c1) OVER ()
FROM (SELECT t0."customer_id" AS c0, sum(t0."total") AS c1, count(*) AS c2
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id") AS t1
WHERE t1.c2 > $2::bigint ORDER BY t1.c0 NULLS LAST
LIMIT 101
-- [1, 1]

-- window_functions: a window's argument in sort means the alias before the column
SELECT t0."id", t0."tax"
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL ORDER BY max(t0."tax") OVER (ORDER BY t0."id" ROWS BETWEEN 0 PRECEDING AND CURRENT ROW) NULLS LAST, t0."id"
LIMIT 101
-- [1]

-- window_functions: a window's filters in select mean the column
SELECT t0."tax", count(CASE WHEN t0."total" > $1::bigint THEN 1 END) OVER (ORDER BY t0."id" ROWS BETWEEN 0 PRECEDING AND CURRENT ROW)
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $2::bigint AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 101
-- [5, 1]

-- window_functions: fill days
WITH RECURSIVE qg_step_0 AS (SELECT t0."issued_on" AS c0, count(*) AS c1
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL AND t0."issued_on" BETWEEN $2::date AND $3::date
GROUP BY t0."issued_on"), qg_step_1 AS (SELECT t4.c0 AS c0, t4.c1 AS c1
FROM (SELECT $4::date AS c0, $5::date AS c1) AS t4
WHERE t4.c0 <= t4.c1
UNION ALL SELECT CASE WHEN t5.c0 BETWEEN '0001-01-01' AND '9999-12-31 23:59:59.999999' AND abs(1) <= 1000000 THEN t5.c0 + 1 END AS c0, t5.c1 AS c1
FROM qg_step_1 AS t5
WHERE t5.c0 < t5.c1) SELECT t1.c0, t1.c1
FROM (SELECT t8.c0 AS c0, coalesce(max(t8.c1), $6::bigint) AS c1
FROM (SELECT t6.c0 AS c0, t6.c1 AS c1
FROM qg_step_0 AS t6
UNION ALL SELECT t7.c0 AS c0, NULL::numeric AS c1
FROM qg_step_1 AS t7) AS t8
GROUP BY t8.c0) AS t1 ORDER BY t1.c0 NULLS LAST
LIMIT 101
-- [1, "2026-02-27", "2026-03-01", "2026-02-27", "2026-03-01", 0]

-- window_functions: fill for each other key
WITH RECURSIVE qg_step_0 AS (SELECT t0."customer_id" AS c0, CAST(date_trunc('quarter', CAST(CASE WHEN t0."issued_on" BETWEEN '1000-01-01 BC' AND '200000-01-01' THEN t0."issued_on" END AS timestamp))
AS date) AS c1, count(*) AS c2
FROM "public"."invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND t0."deleted_at" IS NULL AND t0."customer_id" <= $2::bigint
GROUP BY t0."customer_id", CAST(date_trunc('quarter', CAST(CASE WHEN t0."issued_on" BETWEEN '1000-01-01 BC' AND '200000-01-01' THEN t0."issued_on" END AS timestamp)) AS date)), qg_step_1 AS (SELECT
t4.c0 AS c0, t4.c1 AS c1
FROM (SELECT (SELECT min(t2.c1) AS c0
FROM qg_step_0 AS t2) AS c0, (SELECT max(t3.c1) AS c0
FROM qg_step_0 AS t3) AS c1) AS t4
WHERE t4.c0 <= t4.c1
UNION ALL SELECT CASE WHEN t5.c0 BETWEEN '0001-01-01' AND '9999-12-31 23:59:59.999999' AND abs(3) <= 50000 THEN CAST(t5.c0 + make_interval(months => 3) AS date) END AS c0, t5.c1 AS c1
FROM qg_step_1 AS t5
WHERE t5.c0 < t5.c1) SELECT t1.c0, t1.c1, t1.c2
FROM (SELECT t10.c0 AS c0, t10.c1 AS c1, coalesce(max(t10.c2), $3::bigint) AS c2
FROM (SELECT t6.c0 AS c0, t6.c1 AS c1, t6.c2 AS c2
FROM qg_step_0 AS t6
UNION ALL SELECT t9.c0 AS c0, t7.c0 AS c1, NULL::numeric AS c2
FROM qg_step_1 AS t7
JOIN (SELECT DISTINCT t8.c0 AS c0
FROM qg_step_0 AS t8) AS t9 ON 1 = 1) AS t10
GROUP BY t10.c0, t10.c1) AS t1 ORDER BY t1.c0 NULLS LAST, t1.c1 NULLS LAST
LIMIT 101
-- [1, 2, 0]

-- generated 1
SELECT CASE WHEN (t0."stock" -> $1::text ->> $2::text) COLLATE "C" ~ '(?s)^-?[0-9]{1,18}(?!.)' THEN CAST((t0."stock" -> $1::text ->> $2::text) AS bigint) END, t0."id", t0."price", CASE WHEN
CAST(t0."id" AS numeric) = 0 THEN CASE WHEN CAST(t0."id" AS numeric) > 0 THEN 0 WHEN CAST(t0."id" AS numeric) = 0 THEN 1 END WHEN (CAST(t0."id" AS numeric) > 0 OR CAST(t0."id" AS numeric) =
floor(CAST(t0."id" AS numeric))) AND abs(CAST(t0."id" AS numeric) * ln(abs(nullif(CAST(t0."id" AS numeric), 0) * 1.0))) < 69 THEN power(CAST(t0."id" AS numeric), CAST(t0."id" AS numeric)) END, CASE
WHEN CAST(t0."id" AS numeric) > -69 AND CAST(t0."id" AS numeric) < 69 THEN exp(CAST(t0."id" AS numeric)) END, t0."price", t0."price", t0."id"
FROM "public"."stored_products" AS t0
WHERE NOT (NOT (t0."tenant_id" = $3::bigint)) AND t0."deleted_at" IS NULL AND t0."price" BETWEEN $4::numeric AND $5::numeric ORDER BY t0."price" DESC NULLS LAST, t0."price" DESC NULLS LAST, t0."id"
DESC
LIMIT 101
-- ["a b", "c", 1, "-2.5", "10.5"]

-- generated 2
SELECT (SELECT max(CASE WHEN t2."seen" BETWEEN -62135596800000 AND 253402300799999 THEN (TIMESTAMPTZ 'epoch' + round(t2."seen" * 1000.0) * INTERVAL '1 microsecond') END) AS c0
FROM "public"."stored_comments" AS t0 LEFT JOIN "public"."stored_customers" AS t1 ON t1."id" = t0."subject_id" AND CAST(t0."subject_type" AS text) COLLATE pg_catalog."default" = $1::text AND NOT (NOT
(t1."tenant_id" = $2::bigint)) AND t1."deleted_at" IS NULL LEFT JOIN "public"."stored_customers" AS t2 ON t2."id" = t1."referrer_id" AND NOT (NOT (t2."tenant_id" = $3::bigint))
WHERE (t0."tenant_id" = $4::bigint OR (t0."tenant_id" IS NULL)) AND t0."deleted_at" IS NULL AND t1."id" > CASE WHEN t1."id" IS NOT NULL THEN length(CASE WHEN strpos(substr(t1."email", 2) COLLATE "C",
'@') > 0 THEN left(t1."email", 1) || '***' || right(t1."email", strpos(reverse(t1."email") COLLATE "C", '@')) WHEN t1."email" IS NOT NULL THEN '***' END) END), (SELECT CASE WHEN $5::text COLLATE "C" ~
'(?s)^(?!0000)([0-9]{4}-((0[13578]|1[02])-(0[1-9]|[12][0-9]|3[01])|(0[469]|11)-(0[1-9]|[12][0-9]|30)|02-(0[1-9]|1[0-9]|2[0-8]))|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)([T
]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?(Z|[+-](0[0-9]|1[0-5]):[0-5][0-9])?)?(?!.)' THEN CAST($5::text AS timestamptz) END AS c0
FROM "public"."stored_tags" AS t3
WHERE t3."rank" <> t3."rank" AND t3."tenant_id" > t3."rank" ORDER BY 1 NULLS LAST, t3."id"
LIMIT 1)
LIMIT 101
-- ["customer", 1, 1, 1, "2026-04-04T15:59:59.750000+00:00"]

-- generated 3
SELECT count(DISTINCT t0."phone"), min(t1."phone"), CASE WHEN CAST(count(DISTINCT t0."phone") AS numeric) >= 0 THEN sqrt(CAST(count(DISTINCT t0."phone") AS numeric)) END
FROM "public"."stored_customers" AS t0 LEFT JOIN "public"."stored_customers" AS t1 ON t1."id" = t0."referrer_id" AND NOT (NOT (t1."tenant_id" = $1::bigint))
WHERE NOT (NOT (t0."tenant_id" = $2::bigint)) AND t0."deleted_at" IS NULL ORDER BY 2 NULLS LAST, 1 NULLS LAST
LIMIT 101 OFFSET $3
-- [1, 1, 2]

-- generated 4
WITH qg_step_0 AS (SELECT t0."name" AS c0, first_value(t0."id") OVER (PARTITION BY t0."tenant_id" ORDER BY t0."name" DESC NULLS LAST, t0."id") AS c1
FROM "public"."stored_tags" AS t0) SELECT t2."priority"
FROM qg_step_0 AS t1
JOIN "public"."stored_invoices" AS t2 ON t1.c1 = extract(year FROM t2."issued") AND t2."tenant_id" = $1::bigint AND NOT (EXISTS (SELECT 1
FROM "public"."stored_lines" AS t3
WHERE t3."invoice_id" = t2."id" AND t3."quantity" < $2::bigint)) LEFT JOIN "public"."stored_customers" AS t4 ON t4."id" = t2."customer_id" AND NOT (NOT (t4."tenant_id" = $3::bigint)) AND
t4."deleted_at" IS NULL
WHERE (t4."region" IS NOT NULL OR NOT (t2."tenant_id" IN ($4::bigint, $5::bigint, $6::bigint, $7::bigint))) ORDER BY extract(quarter FROM CAST(CASE WHEN t2."issued" < '200000-01-01' THEN
CAST(t2."issued" AS timestamptz) END AS date)) NULLS LAST, t2."tenant_id" DESC NULLS FIRST, extract(year FROM t2."issued") DESC NULLS LAST, t2."priority" DESC NULLS LAST
LIMIT 101
-- [1, 0, 1, 2, 1, 2, 1]

-- generated 5
SELECT t2."product_id", extract(year FROM t0."issued"), CASE WHEN t0."code" COLLATE "C" ~
'(?s)^(?!0000)([0-9]{4}-((0[13578]|1[02])-(0[1-9]|[12][0-9]|3[01])|(0[469]|11)-(0[1-9]|[12][0-9]|30)|02-(0[1-9]|1[0-9]|2[0-8]))|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)([T
]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?(Z|[+-](0[0-9]|1[0-5]):[0-5][0-9])?)?(?!.)' THEN CAST(left(t0."code", 10) AS date) END, substr(CAST(CASE WHEN CASE WHEN t2."quantity"
BETWEEN -1000000000 AND 1000000000 THEN CAST(t2."quantity" AS integer) END >= 1 AND CASE WHEN $1::bigint BETWEEN -1000000000 AND 1000000000 THEN CAST($1::bigint AS integer) END >= 0 THEN
substr(t0."code", CASE WHEN t2."quantity" BETWEEN -1000000000 AND 1000000000 THEN CAST(t2."quantity" AS integer) END, CASE WHEN $1::bigint BETWEEN -1000000000 AND 1000000000 THEN CAST($1::bigint AS
integer) END) END AS text), 1, 10001024), CASE WHEN CASE WHEN t0."priority" >= t0."priority" THEN t0."priority" WHEN t0."priority" < t0."priority" THEN t0."priority" END <= $2::bigint THEN CASE WHEN
t0."priority" >= t0."priority" THEN t0."priority" WHEN t0."priority" < t0."priority" THEN t0."priority" END WHEN CASE WHEN t0."priority" >= t0."priority" THEN t0."priority" WHEN t0."priority" <
t0."priority" THEN t0."priority" END > $2::bigint THEN $2::bigint END, t0."customer_id", t0."tenant_id", t0."id", t2."id"
FROM "public"."stored_invoices" AS t0 LEFT JOIN "public"."stored_lines" AS t2 ON t2."invoice_id" = t0."id"
WHERE t0."tenant_id" = $3::bigint AND NOT (EXISTS (SELECT 1
FROM "public"."stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND t1."quantity" < $4::bigint)) ORDER BY t0."customer_id" NULLS LAST, t0."tenant_id" DESC NULLS FIRST, t0."id" DESC, t2."id" DESC NULLS LAST
LIMIT 101
-- [3, 1, 1, 0]

-- generated 6
SELECT avg(CASE WHEN ((t2."tier" -> $1::text ->> $2::text) >= t2."region" OR t0."tax" >= $3::numeric) THEN t2."credit" END), count(t0."margin"), avg(CASE WHEN ((t2."tier" -> $4::text ->> $5::text) >=
t2."region" OR t0."tax" >= $6::numeric) THEN t2."credit" END)
FROM "public"."stored_invoices" AS t0 LEFT JOIN "public"."stored_customers" AS t2 ON t2."id" = t0."customer_id" AND NOT (NOT (t2."tenant_id" = $7::bigint)) AND t2."deleted_at" IS NULL
WHERE t0."tenant_id" = $8::bigint AND NOT (EXISTS (SELECT 1
FROM "public"."stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND t1."quantity" < $9::bigint)) ORDER BY sum(strpos(t0."note" COLLATE "C", t0."note" COLLATE "C")) DESC NULLS LAST
LIMIT 101
-- ["a b", "c", "0.3", "a b", "c", "0.3", 1, 1, 0]

-- generated 7
SELECT t0."price", (CAST(t0."id" AS numeric) - CAST(t0."price" AS numeric)), substr(CAST(trim(t0."name") AS text), 1, 10001024), t0."id"
FROM "public"."stored_products" AS t0
WHERE NOT (NOT (t0."tenant_id" = $1::bigint)) AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT 6
-- [1]

-- generated 8
SELECT CASE WHEN octet_length(CAST(t0."body" AS text)) > 10001024 THEN substr(CAST(t0."body" AS text), 1, 10001024) ELSE CAST(t0."body" AS text) END, t0."tenant_id", nullif((SELECT t1."id" AS c0
FROM "public"."stored_products" AS t1
WHERE NOT (NOT (t1."tenant_id" = $1::bigint)) AND t1."deleted_at" IS NULL AND t1."name" >= t0."subject_type" ORDER BY t1."id"
LIMIT 1), $2::numeric), first_value(t0."id") OVER (PARTITION BY t0."subject_type" ORDER BY t0."id", t0."id"), dense_rank() OVER (PARTITION BY t0."stars" ORDER BY t0."subject_id" DESC NULLS LAST)
FROM "public"."stored_comments" AS t0
WHERE (t0."tenant_id" = $3::bigint OR (t0."tenant_id" IS NULL)) AND t0."deleted_at" IS NULL AND t0."stars" <= $4::bigint AND t0."subject_type" > t0."subject_type" ORDER BY t0."tenant_id" NULLS LAST,
t0."id"
LIMIT 101 OFFSET $5
-- [1, "0.1", 1, 3, 4]

-- generated 9
SELECT t0."referrer_id", extract(doy FROM t0."joined")
FROM "public"."stored_customers" AS t0
WHERE NOT (NOT (t0."tenant_id" = $1::bigint)) AND t0."deleted_at" IS NULL AND NOT ((coalesce(t0."credit", $2::bigint) IN ($3::bigint, $4::numeric, $5::numeric, $6::numeric) OR (t0."id" IN (SELECT
t1."id" AS c0
FROM "public"."stored_comments" AS t1
WHERE (t1."tenant_id" = $7::bigint OR (t1."tenant_id" IS NULL)) AND t1."deleted_at" IS NULL AND t1."stars" = t0."tenant_id"
GROUP BY t1."id"
HAVING count(*) > $8::bigint)))) ORDER BY t0."phone" DESC NULLS FIRST, CASE WHEN CASE WHEN strpos(substr(t0."email", 2) COLLATE "C", '@') > 0 THEN left(t0."email", 1) || '***' || right(t0."email",
strpos(reverse(t0."email") COLLATE "C", '@')) WHEN t0."email" IS NOT NULL THEN '***' END COLLATE "C" ~ '(?s)^-?[0-9]{1,18}(?!.)' THEN CAST(CASE WHEN strpos(substr(t0."email", 2) COLLATE "C", '@') > 0
THEN left(t0."email", 1) || '***' || right(t0."email", strpos(reverse(t0."email") COLLATE "C", '@')) WHEN t0."email" IS NOT NULL THEN '***' END AS bigint) END NULLS LAST, t0."vip" NULLS LAST, t0."id"
LIMIT 101
-- [1, 0, 1, "19.75", "0.35", "1.05", 1, 1]

-- generated 10
SELECT DISTINCT t0."name", (SELECT t1."subject_type" AS c0
FROM "public"."stored_comments" AS t1
WHERE (t1."tenant_id" = $1::bigint OR (t1."tenant_id" IS NULL)) AND t1."deleted_at" IS NULL AND t1."tenant_id" > CASE WHEN t1."tenant_id" BETWEEN $2::bigint AND $3::bigint THEN t1."id" ELSE
t1."subject_id" END AND t1."stars" <> t1."tenant_id" ORDER BY t1."subject_type" NULLS LAST, t1."id"
LIMIT 1)
FROM "public"."stored_tags" AS t0
WHERE t0."name" IN ($4, $5, $6)
GROUP BY t0."name" ORDER BY 1 NULLS LAST, 2 NULLS LAST
LIMIT 101
-- [1, 1, 3, "a", "ab", "zed"]

-- generated 11
SELECT t1.c0, t1.c1, t1.c2, avg(t1.c1) OVER (PARTITION BY t1.c0)
FROM (SELECT extract(minute FROM CASE WHEN t0."seen" BETWEEN -62135596800000 AND 253402300799999 THEN (TIMESTAMPTZ 'epoch' + round(t0."seen" * 1000.0) * INTERVAL '1 microsecond') END) AS c0,
count(coalesce(t0."credit", $1::bigint)) AS c1, count(CASE WHEN t0."seen" BETWEEN -62135596800000 AND 253402300799999 THEN (TIMESTAMPTZ 'epoch' + round(t0."seen" * 1000.0) * INTERVAL '1 microsecond')
END) AS c2
FROM "public"."stored_customers" AS t0
WHERE NOT (NOT (t0."tenant_id" = $2::bigint)) AND t0."deleted_at" IS NULL AND length(CASE WHEN strpos(substr(t0."email", 2) COLLATE "C", '@') > 0 THEN left(t0."email", 1) || '***' || right(t0."email",
strpos(reverse(t0."email") COLLATE "C", '@')) WHEN t0."email" IS NOT NULL THEN '***' END) <= $3::bigint AND (NOT (t0."credit" IN ($4::numeric, $5::bigint, $6::numeric, $7::bigint)) OR length(CASE WHEN
strpos(substr(t0."email", 2) COLLATE "C", '@') > 0 THEN left(t0."email", 1) || '***' || right(t0."email", strpos(reverse(t0."email") COLLATE "C", '@')) WHEN t0."email" IS NOT NULL THEN '***' END) IN
($8::bigint, $9::bigint, $10::bigint, $11::bigint))
GROUP BY extract(minute FROM CASE WHEN t0."seen" BETWEEN -62135596800000 AND 253402300799999 THEN (TIMESTAMPTZ 'epoch' + round(t0."seen" * 1000.0) * INTERVAL '1 microsecond') END)) AS t1
WHERE t1.c2 > $12::bigint ORDER BY t1.c0 NULLS LAST
LIMIT 101
-- [0, 1, 3, "0.25", -20, "19.75", 10, -1, 1, 2, 5, 2]

-- generated 12
SELECT $1::text, CASE WHEN octet_length(CAST((t0."tier" -> $2::text ->> $3::text) AS text)) > 10001024 THEN substr(CAST((t0."tier" -> $2::text ->> $3::text) AS text), 1, 10001024) ELSE CAST((t0."tier"
-> $2::text ->> $3::text) AS text) END, t0."joined", t0."id"
FROM "public"."stored_customers" AS t0
WHERE NOT (NOT (t0."tenant_id" = $4::bigint)) AND t0."deleted_at" IS NULL AND (t0."name" < $5 OR extract(month FROM CAST(CASE WHEN t0."seen" BETWEEN -62135596800000 AND 253402300799999 THEN
(TIMESTAMPTZ 'epoch' + round(t0."seen" * 1000.0) * INTERVAL '1 microsecond') END AS date)) < extract(doy FROM t0."joined")) ORDER BY t0."joined" NULLS LAST, t0."id"
LIMIT 9
-- ["[REDACTED]", "a b", "c", 1, "x1"]

-- generated 13
SELECT CASE WHEN octet_length(CAST(t0."note" AS text)) > 10001024 THEN substr(CAST(t0."note" AS text), 1, 10001024) ELSE CAST(t0."note" AS text) END, CASE WHEN octet_length(CAST(t2."region" AS text))
> 10001024 THEN substr(CAST(t2."region" AS text), 1, 10001024) ELSE CAST(t2."region" AS text) END, t0."tax", CASE WHEN t2."region" COLLATE "C" ~
'(?s)^(?!0000)([0-9]{4}-((0[13578]|1[02])-(0[1-9]|[12][0-9]|3[01])|(0[469]|11)-(0[1-9]|[12][0-9]|30)|02-(0[1-9]|1[0-9]|2[0-8]))|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)([T
]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?(Z|[+-](0[0-9]|1[0-5]):[0-5][0-9])?)?(?!.)' THEN CAST(t2."region" AS timestamptz) END, (CAST(extract(year FROM t0."issued") AS numeric) /
nullif(CAST($1::bigint AS numeric), 0)), substr(CAST(CASE WHEN t0."issued" = $2::date THEN $3::text WHEN t0."priority" BETWEEN $4::bigint AND $5::bigint THEN t0."note" ELSE coalesce(t0."note",
t0."note") END AS text), 1, 10001024), dense_rank() OVER (ORDER BY t0."tax" NULLS LAST)
FROM "public"."stored_invoices" AS t0 LEFT JOIN "public"."stored_customers" AS t2 ON t2."id" = t0."customer_id" AND NOT (NOT (t2."tenant_id" = $6::bigint)) AND t2."deleted_at" IS NULL
WHERE t0."tenant_id" = $7::bigint AND NOT (EXISTS (SELECT 1
FROM "public"."stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND t1."quantity" < $8::bigint)) ORDER BY t0."id"
LIMIT 1001
-- [5, "2025-12-29", "axb", 0, 1, 1, 1, 0]

-- generated 14
SELECT t0."tenant_id", count(DISTINCT (CAST(t0."total" AS numeric) - CAST(t0."tax" AS numeric))), sum(t0."total"), min(extract(year FROM t0."issued")), substr(CAST($1::text AS text), 1, 10001024)
FROM "public"."stored_invoices" AS t0
WHERE t0."tenant_id" = $2::bigint AND NOT (EXISTS (SELECT 1
FROM "public"."stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND t1."quantity" < $3::bigint))
GROUP BY t0."status", t0."tenant_id" ORDER BY min(t0."priority") DESC NULLS LAST, t0."status" DESC NULLS LAST, t0."tenant_id" DESC NULLS LAST
LIMIT 101
-- ["abc", 1, 0]

-- generated 15
SELECT extract(year FROM t0."issued"), t0."priority", floor(CAST((CAST(t0."total" AS numeric) - CAST(t0."tax" AS numeric)) AS numeric)), t0."tax", round(CAST(t0."total" AS numeric), 2), t0."id"
FROM "public"."stored_invoices" AS t0
WHERE t0."tenant_id" = $1::bigint AND NOT (EXISTS (SELECT 1
FROM "public"."stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND t1."quantity" < $2::bigint)) ORDER BY t0."id"
LIMIT 9
-- [1, 0]

