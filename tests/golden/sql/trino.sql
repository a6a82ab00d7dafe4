-- aggregates: over no rows
SELECT sum(t0."total"), avg(CAST(t0."total" AS double)), min(t0."total"), max(t0."total"), count(t0."total"), count(DISTINCT if(rand() < 2, t0."total")), count(*)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL AND t0."id" < CAST(?2 AS bigint)
LIMIT ?3
-- [1, 0, 101]

-- aggregates: min and max keep the type
SELECT min(t0."issued_on"), max(CAST(t0."paid_at" AS timestamp(6))), min(t0."status")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL
LIMIT ?2
-- [1, 101]

-- aggregates: median interpolates
SELECT transform(ARRAY[array_sort(filter(array_agg(CAST(t0."quantity" AS double)), v -> v IS NOT NULL))], a -> transform(ARRAY[(nullif(cardinality(a), 0) - 1) * 0.5e0], p -> a[CAST(floor(p) AS bigint)
+ 1] * (1 - p + floor(p)) + a[CAST(ceil(p) AS bigint) + 1] * (p - floor(p)))[1])[1]
FROM "lines" AS t0
WHERE EXISTS (SELECT 1
FROM "invoices" AS t1
WHERE t1."deleted_at" IS NULL AND t1."id" = t0."invoice_id" AND t1."tenant_id" = CAST(?1 AS bigint))
LIMIT ?2
-- [1, 101]

-- aggregates: join_text in byte order without nulls
SELECT CASE WHEN count(t0."note") > 0 THEN array_join(array_sort(array_agg(t0."note")), ', ') END
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL
LIMIT ?2
-- [1, 101]

-- aggregates: a term of aggregates
SELECT (CAST(sum(t0."tax") AS double) / nullif(CAST(sum(t0."total") AS double), 0))
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL
LIMIT ?2
-- [1, 101]

-- aggregates: grouped by a term with a value in it
SELECT try(mod(CAST(t0."id" AS bigint), nullif(CAST(CAST(?1 AS bigint) AS bigint), 0))), count(*)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?2 AS bigint) AND t0."deleted_at" IS NULL
GROUP BY 1 ORDER BY 1 NULLS LAST
LIMIT ?3
-- [2, 1, 101]

-- aggregates: sorted by an aggregate that is not selected
SELECT t0."status"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL
GROUP BY t0."status" ORDER BY sum(t0."total") DESC NULLS LAST, t0."status" DESC NULLS LAST
LIMIT ?2
-- [1, 101]

-- aggregates: having not equal
SELECT t0."customer_id", sum(t0."total")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id"
HAVING NOT (sum(t0."total") = CAST(?2 AS bigint)) ORDER BY t0."customer_id" NULLS LAST
LIMIT ?3
-- [1, 140, 101]

-- aggregates: having between
SELECT t0."customer_id", sum(t0."total")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id"
HAVING sum(t0."total") BETWEEN DECIMAL ?2 AND CAST(?3 AS bigint) ORDER BY t0."customer_id" NULLS LAST
LIMIT ?4
-- [1, "9.5", 140, 101]

-- aggregates: having entries all hold
SELECT t0."customer_id", sum(t0."total")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id"
HAVING sum(t0."total") >= CAST(?2 AS bigint) AND sum(t0."total") <= CAST(?3 AS bigint) AND sum(t0."total") IS NOT NULL ORDER BY t0."customer_id" NULLS LAST
LIMIT ?4
-- [1, 140, 140, 101]

-- aggregates: having a group
SELECT t0."customer_id", sum(t0."total")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id"
HAVING (sum(t0."total") > CAST(?2 AS bigint) OR sum(t0."total") IS NULL) ORDER BY t0."customer_id" NULLS LAST
LIMIT ?3
-- [1, 200, 101]

-- aggregates: having two terms
SELECT t0."customer_id", sum(t0."total")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id"
HAVING min(t0."total") = max(t0."total") ORDER BY t0."customer_id" NULLS LAST
LIMIT ?2
-- [1, 101]

-- aggregates: having on a date
SELECT max(t0."issued_on")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id"
HAVING max(t0."issued_on") < DATE ?2 ORDER BY t0."customer_id" NULLS LAST
LIMIT ?3
-- [1, "2026-04-30", 101]

-- aggregates: a childless parent is no child
SELECT sum(CASE WHEN t1."invoice_id" IS NOT NULL THEN coalesce(t2."price", CAST(?1 AS bigint)) END)
FROM "invoices" AS t0 LEFT JOIN "lines" AS t1 ON t1."invoice_id" = t0."id" LEFT JOIN "products" AS t2 ON t2."id" = t1."product_id"
WHERE t0."tenant_id" = CAST(?2 AS bigint) AND t0."deleted_at" IS NULL
LIMIT ?3
-- [1000, 1, 101]

-- aggregates: stddev and join_text beside a branch
SELECT t6.c0, t6.c1, t6.c2
FROM (SELECT max(t5.c0) AS c0, max(t5.c1) AS c1, max(t5.c2) AS c2
FROM (SELECT stddev_samp(CAST(t0."tax" AS double)) AS c0, CAST(NULL AS varchar) AS c1, CAST(NULL AS tinyint) AS c2
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL
UNION ALL SELECT CAST(NULL AS tinyint) AS c0, CASE WHEN count(t3."name") > 0 THEN array_join(array_sort(array_agg(t3."name")), ', ') END AS c1, CAST(NULL AS tinyint) AS c2
FROM "invoices" AS t0 LEFT JOIN (SELECT 1, t1."invoice_id", t1."tag_id"
FROM "invoice_tags" AS t1
WHERE EXISTS (SELECT 1
FROM "tags" AS t2
WHERE t2."tenant_id" = CAST(?2 AS bigint) AND (t2."retired" IS NULL OR t2."retired" = ?3) AND t2."id" = t1."tag_id")) AS t1 ON t1."invoice_id" = t0."id" LEFT JOIN "tags" AS t3 ON t3."id" = t1."tag_id"
AND t3."tenant_id" = CAST(?4 AS bigint) AND (t3."retired" IS NULL OR t3."retired" = ?5)
WHERE t0."tenant_id" = CAST(?6 AS bigint) AND t0."deleted_at" IS NULL
UNION ALL SELECT CAST(NULL AS tinyint) AS c0, CAST(NULL AS varchar) AS c1, sum(t4."quantity") AS c2
FROM "invoices" AS t0 LEFT JOIN "lines" AS t4 ON t4."invoice_id" = t0."id"
WHERE t0."tenant_id" = CAST(?7 AS bigint) AND t0."deleted_at" IS NULL) AS t5) AS t6
LIMIT ?8
-- [1, 1, false, 1, false, 1, 1, 101]

-- combinations: a function of a grouped term
SELECT upper(CASE WHEN t0."total" >= CAST(?1 AS bigint) THEN ?2 ELSE ?3 END), count(*)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?4 AS bigint) AND t0."deleted_at" IS NULL
GROUP BY CASE WHEN t0."total" >= CAST(?1 AS bigint) THEN ?2 ELSE ?3 END ORDER BY 1 NULLS LAST, CASE WHEN t0."total" >= CAST(?1 AS bigint) THEN ?2 ELSE ?3 END NULLS LAST
LIMIT ?5
-- [100, "large", "small", 1, 101]

-- combinations: grouped by a constant
SELECT ?1, count(*)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?2 AS bigint) AND t0."deleted_at" IS NULL
GROUP BY 1
LIMIT ?3
-- ["all", 1, 101]

-- combinations: cases of aggregates
SELECT t0."status", CASE WHEN count(*) > CAST(?1 AS bigint) THEN sum(t0."total") ELSE CAST(?2 AS bigint) END
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?3 AS bigint) AND t0."deleted_at" IS NULL
GROUP BY t0."status" ORDER BY t0."status" NULLS LAST
LIMIT ?4
-- [1, 0, 1, 101]

-- combinations: a period keeps its spelling through aggregates
SELECT min(date_trunc('month', if(year(t0."issued_on") BETWEEN -200000 AND 200000, t0."issued_on"))), count(DISTINCT if(rand() < 2, date_trunc('month', if(year(t0."issued_on") BETWEEN -200000 AND
200000, t0."issued_on"))))
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL
LIMIT ?2
-- [1, 101]

-- combinations: a window over a term with values
SELECT row_number() OVER (PARTITION BY CASE WHEN t0."total" >= CAST(?1 AS bigint) THEN ?2 ELSE ?3 END ORDER BY t0."id" NULLS LAST)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?4 AS bigint) AND t0."deleted_at" IS NULL ORDER BY t0."id" NULLS LAST
LIMIT ?5
-- [100, "large", "small", 1, 101]

-- combinations: a row count filtered by children counts parents
SELECT t3.c0
FROM (SELECT count(t2.c0) AS c0
FROM (SELECT max(CASE WHEN CASE WHEN t1."quantity" >= CAST(?1 AS bigint) THEN 1 END IS NOT NULL THEN 1 END) AS c0
FROM "invoices" AS t0 LEFT JOIN "lines" AS t1 ON t1."invoice_id" = t0."id"
WHERE t0."tenant_id" = CAST(?2 AS bigint) AND t0."deleted_at" IS NULL
GROUP BY t0."id") AS t2) AS t3
LIMIT ?3
-- [5, 1, 101]

-- combinations: a subplan on the left
SELECT t0."id"
FROM "customers" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL AND (SELECT count(*) AS c0
FROM "invoices" AS t1
WHERE t1."tenant_id" = CAST(?2 AS bigint) AND t1."deleted_at" IS NULL AND t1."customer_id" = t0."id") BETWEEN CAST(?3 AS bigint) AND CAST(?4 AS bigint) ORDER BY t0."id" NULLS LAST
LIMIT ?5
-- [1, 1, 1, 1, 101]

-- combinations: a subplan inside a function
SELECT DISTINCT coalesce((SELECT t1."name" AS c0
FROM "customers" AS t1
WHERE t1."tenant_id" = CAST(?1 AS bigint) AND t1."deleted_at" IS NULL AND t1."id" = t0."customer_id"), ?2)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?3 AS bigint) AND t0."deleted_at" IS NULL ORDER BY 1 NULLS LAST
LIMIT ?4
-- [1, "nobody", 1, 101]

-- combinations: a relation test in having
SELECT t2.c1
FROM (SELECT t0."id" AS c0, t0."name" AS c1
FROM "customers" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL
GROUP BY t0."id", t0."name") AS t2
WHERE NOT (EXISTS (SELECT 1
FROM "invoices" AS t1
WHERE t1."tenant_id" = CAST(?2 AS bigint) AND t1."deleted_at" IS NULL AND t1."customer_id" = t2.c0)) ORDER BY t2.c0 NULLS LAST, t2.c1 NULLS LAST
LIMIT ?3
-- [1, 1, 101]

-- combinations: steps inside a subplan
WITH qg_step_0 AS (SELECT t1."customer_id" AS c0, sum(t1."total") AS c1
FROM "invoices" AS t1
WHERE t1."tenant_id" = CAST(?1 AS bigint) AND t1."deleted_at" IS NULL
GROUP BY t1."customer_id") SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?2 AS bigint) AND t0."deleted_at" IS NULL AND t0."total" > (SELECT avg(CAST(t2.c1 AS double)) AS c0
FROM qg_step_0 AS t2) ORDER BY t0."id" NULLS LAST
LIMIT ?3
-- [1, 1, 101]

-- combinations: a step's months make quarters
WITH qg_step_0 AS (SELECT date_trunc('month', if(year(t0."issued_on") BETWEEN -200000 AND 200000, t0."issued_on")) AS c0, sum(t0."total") AS c1
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL
GROUP BY date_trunc('month', if(year(t0."issued_on") BETWEEN -200000 AND 200000, t0."issued_on"))) SELECT date_trunc('quarter', if(year(t1.c0) BETWEEN -200000 AND 200000, t1.c0)), max(t1.c1)
FROM qg_step_0 AS t1
GROUP BY date_trunc('quarter', if(year(t1.c0) BETWEEN -200000 AND 200000, t1.c0)) ORDER BY 1 NULLS LAST
LIMIT ?2
-- [1, 101]

-- combinations: fill starts after an excluded period
WITH qg_step_0 AS (SELECT date_trunc('month', if(year(t0."issued_on") BETWEEN -200000 AND 200000, t0."issued_on")) AS c0, count(*) AS c1
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL AND date_trunc('month', if(year(t0."issued_on") BETWEEN -200000 AND 200000, t0."issued_on")) > DATE ?2 AND date_trunc('month',
if(year(t0."issued_on") BETWEEN -200000 AND 200000, t0."issued_on")) < DATE ?3
GROUP BY date_trunc('month', if(year(t0."issued_on") BETWEEN -200000 AND 200000, t0."issued_on"))), qg_step_1 AS (SELECT date_add('month', k + n, c0) AS c0
FROM (SELECT c0, greatest(date_diff('month', c0, c1), 0) AS steps
FROM (SELECT t4.c0 AS c0, t4.c1 AS c1
FROM (SELECT date_trunc('month', if(year(date_add('month', if(abs(1) <= 120000, 1), if(year(DATE ?4) BETWEEN 1 AND 9999, DATE ?4))) BETWEEN -200000 AND 200000, date_add('month', if(abs(1) <= 120000,
1), if(year(DATE ?4) BETWEEN 1 AND 9999, DATE ?4)))) AS c0, date_trunc('month', if(year(DATE ?5) BETWEEN -200000 AND 200000, DATE ?5)) AS c1) AS t4
WHERE t4.c0 <= t4.c1)) CROSS
JOIN UNNEST(sequence(0, steps, 1000)) AS thousands (k) CROSS
JOIN UNNEST(sequence(0, least(steps - k, 999))) AS ones (n)) SELECT t1.c0, t1.c1
FROM (SELECT t7.c0 AS c0, coalesce(max(t7.c1), CAST(?6 AS bigint)) AS c1
FROM (SELECT t5.c0 AS c0, t5.c1 AS c1
FROM qg_step_0 AS t5
UNION ALL SELECT t6.c0 AS c0, CAST(NULL AS tinyint) AS c1
FROM qg_step_1 AS t6) AS t7
GROUP BY t7.c0) AS t1 ORDER BY t1.c0 NULLS LAST
LIMIT ?7
-- [1, "2026-02-01", "2026-06-01", "2026-02-01", "2026-05-31", 0, 101]

-- combinations: a join on an inequality and a path
SELECT t0."id", count(*)
FROM "lines" AS t0 LEFT JOIN "products" AS t3 ON t3."id" = t0."product_id"
JOIN "products" AS t2 ON t2."price" > t3."price"
WHERE EXISTS (SELECT 1
FROM "invoices" AS t1
WHERE t1."deleted_at" IS NULL AND t1."id" = t0."invoice_id" AND t1."tenant_id" = CAST(?1 AS bigint))
GROUP BY t0."id" ORDER BY t0."id" NULLS LAST
LIMIT ?2
-- [1, 101]

-- errors: counts and filtered aggregates need no new grant
SELECT count(*), sum(CASE WHEN t0."status" = ?1 THEN t0."total" END)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?2 AS bigint) AND t0."deleted_at" IS NULL
LIMIT ?3
-- ["paid", 1, 101]

-- errors: distinct and offset need no new grant
SELECT DISTINCT t0."status"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL ORDER BY 1 NULLS LAST OFFSET ?2
LIMIT ?3
-- [1, 2, 101]

-- limits: pages of groups
SELECT t0."status"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL
GROUP BY t0."status" ORDER BY count(*) DESC NULLS LAST, t0."status" NULLS LAST
LIMIT ?2
-- [1, 4]

-- limits: keyset on an instant with nulls first
SELECT t0."id", CAST(t0."paid_at" AS timestamp(6)), t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL ORDER BY CAST(t0."paid_at" AS timestamp(6)) NULLS FIRST, t0."id" NULLS LAST
LIMIT ?2
-- [1, 3]

-- operators: not_in leaves out null
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL AND NOT (t0."total" IN (CAST(?2 AS bigint), DECIMAL ?3)) ORDER BY t0."id" NULLS LAST
LIMIT ?4
-- [1, 100, "9.5", 101]

-- operators: not_like
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL AND NOT (if(length(t0."note") = length(to_utf8(t0."note")), lower(t0."note"), translate(t0."note", 'ABCDEFGHIJKLMNOPQRSTUVWXYZ',
'abcdefghijklmnopqrstuvwxyz')) LIKE ?2 ESCAPE '\') ORDER BY t0."id" NULLS LAST
LIMIT ?3
-- [1, "%order%", 101]

-- operators: or stays inside the scope
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL AND (t0."status" = ?2 OR t0."total" >= CAST(?3 AS bigint)) ORDER BY t0."id" NULLS LAST
LIMIT ?4
-- [1, "paid", 100, 101]

-- operators: not negates the conjunction
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL AND NOT (t0."status" = ?2 AND t0."total" >= CAST(?3 AS bigint)) ORDER BY t0."id" NULLS LAST
LIMIT ?4
-- [1, "paid", 100, 101]

-- operators: not of not
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL AND NOT (NOT (t0."total" >= CAST(?2 AS bigint))) ORDER BY t0."id" NULLS LAST
LIMIT ?3
-- [1, 100, 101]

-- operators: two columns leave out null
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL AND t0."total" <> t0."tax" ORDER BY t0."id" NULLS LAST
LIMIT ?2
-- [1, 101]

-- operators: a function beside column
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL AND month(t0."issued_on") IN (CAST(?2 AS bigint), CAST(?3 AS bigint)) ORDER BY t0."id" NULLS LAST
LIMIT ?4
-- [1, 2, 7, 101]

-- operators: an instant after a whole day
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL AND CAST(CAST(t0."paid_at" AS timestamp(6)) AS date) > t0."issued_on" ORDER BY t0."id" NULLS LAST
LIMIT ?2
-- [1, 101]

-- operators: two periods
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL AND date_trunc('week', if(year(t0."issued_on") BETWEEN -200000 AND 200000, t0."issued_on")) = date_trunc('week',
if(year(CAST(CAST(t0."paid_at" AS timestamp(6)) AS date)) BETWEEN -200000 AND 200000, CAST(CAST(t0."paid_at" AS timestamp(6)) AS date))) ORDER BY t0."id" NULLS LAST
LIMIT ?2
-- [1, 101]

-- operators: sort by a term
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL ORDER BY day(t0."issued_on") NULLS LAST, t0."id" NULLS LAST
LIMIT ?2
-- [1, 101]

-- operators: constants
SELECT CAST(?1 AS bigint), DECIMAL ?2, ?3, ?4
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?5 AS bigint) AND t0."deleted_at" IS NULL ORDER BY t0."id" NULLS LAST
LIMIT ?6
-- [1, "2.5", "it's", true, 1, 2]

-- subplans: in a grouped plan
SELECT t0."id"
FROM "customers" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL AND (t0."id" IN (SELECT t1."customer_id" AS c0
FROM "invoices" AS t1
WHERE t1."tenant_id" = CAST(?2 AS bigint) AND t1."deleted_at" IS NULL
GROUP BY t1."customer_id"
HAVING count(*) > CAST(?3 AS bigint))) ORDER BY t0."id" NULLS LAST
LIMIT ?4
-- [1, 1, 1, 101]

-- subplans: an inner limit is honoured
WITH qg_step_0 AS (SELECT t0."total" AS c0
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL ORDER BY t0."total" DESC NULLS LAST, t0."id" DESC NULLS LAST
LIMIT ?2) SELECT sum(t1.c0)
FROM qg_step_0 AS t1
LIMIT ?3
-- [1, 2, 101]

-- subplans: a single row needs no on
WITH qg_step_0 AS (SELECT sum(t0."total") AS c0
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL) SELECT (CAST(t1."total" AS double) / nullif(CAST(t2.c0 AS double), 0))
FROM "invoices" AS t1
JOIN qg_step_0 AS t2 ON 1 = 1
WHERE t1."tenant_id" = CAST(?2 AS bigint) AND t1."deleted_at" IS NULL AND t1."status" = ?3 ORDER BY t1."id" NULLS LAST
LIMIT ?4
-- [1, 1, "paid", 101]

-- subplans: operators apply from left to right
SELECT t8.c0
FROM (SELECT t6.c0 AS c0
FROM (SELECT t4.c0 AS c0
FROM (SELECT t2.c0 AS c0
FROM (SELECT t0."customer_id" AS c0
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL AND t0."status" = ?2) AS t2
UNION SELECT t3.c0 AS c0
FROM (SELECT t1."id" AS c0
FROM "customers" AS t1
WHERE t1."tenant_id" = CAST(?3 AS bigint) AND t1."deleted_at" IS NULL AND t1."country" = ?4) AS t3) AS t4) AS t6 INTERSECT SELECT t7.c0 AS c0
FROM (SELECT t5."id" AS c0
FROM "customers" AS t5
WHERE t5."tenant_id" = CAST(?5 AS bigint) AND t5."deleted_at" IS NULL AND t5."country" = ?6) AS t7) AS t8 ORDER BY t8.c0 NULLS LAST
LIMIT ?7
-- [1, "paid", 1, "US", 1, "US", 101]

-- window_functions: rank with nulls first
SELECT rank() OVER (ORDER BY t0."total" NULLS FIRST)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL ORDER BY t0."id" NULLS LAST
LIMIT ?2
-- [1, 101]

-- window_functions: dense_rank
SELECT dense_rank() OVER (ORDER BY t0."total" DESC NULLS LAST)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL ORDER BY t0."id" NULLS LAST
LIMIT ?2
-- [1, 101]

-- window_functions: percent_rank
SELECT percent_rank() OVER (ORDER BY t0."total" DESC NULLS LAST)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL ORDER BY t0."id" NULLS LAST
LIMIT ?2
-- [1, 101]

-- window_functions: ntile
SELECT ntile(4) OVER (ORDER BY t0."id" NULLS LAST)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL ORDER BY t0."id" NULLS LAST
LIMIT ?2
-- [1, 101]

-- window_functions: lag
SELECT lag(t0."total") OVER (ORDER BY t0."id" NULLS LAST)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL ORDER BY t0."id" NULLS LAST
LIMIT ?2
-- [1, 101]

-- window_functions: lead by two
SELECT lead(t0."id", 2) OVER (ORDER BY t0."id" NULLS LAST)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL ORDER BY t0."id" NULLS LAST
LIMIT ?2
-- [1, 101]

-- window_functions: first_value
SELECT first_value(t0."status") OVER (PARTITION BY t0."customer_id" ORDER BY t0."id" NULLS LAST)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL ORDER BY t0."id" NULLS LAST
LIMIT ?2
-- [1, 101]

-- window_functions: aggregates over a partition
SELECT count(*) OVER (PARTITION BY t0."customer_id"), min(t0."total") OVER (PARTITION BY t0."customer_id"), max(t0."total") OVER (PARTITION BY t0."customer_id"), avg(CAST(t0."total" AS double)) OVER
(PARTITION BY t0."customer_id")
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL ORDER BY t0."id" NULLS LAST
LIMIT ?2
-- [1, 101]

-- window_functions: a window runs after having
SELECT t1.c0, sum(t1.c1) OVER ()
FROM (SELECT t0."customer_id" AS c0, sum(t0."total") AS c1, count(*) AS c2
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL
GROUP BY t0."customer_id") AS t1
WHERE t1.c2 > CAST(?2 AS bigint) ORDER BY t1.c0 NULLS LAST
LIMIT ?3
-- [1, 1, 101]

-- window_functions: a window's argument in sort means the alias before the column
SELECT t0."id", t0."tax"
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL ORDER BY max(t0."tax") OVER (ORDER BY t0."id" NULLS LAST ROWS BETWEEN 0 PRECEDING AND CURRENT ROW) NULLS LAST, t0."id" NULLS LAST
LIMIT ?2
-- [1, 101]

-- window_functions: a window's filters in select mean the column
SELECT t0."tax", count(CASE WHEN t0."total" > CAST(?1 AS bigint) THEN 1 END) OVER (ORDER BY t0."id" NULLS LAST ROWS BETWEEN 0 PRECEDING AND CURRENT ROW)
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?2 AS bigint) AND t0."deleted_at" IS NULL ORDER BY t0."id" NULLS LAST
LIMIT ?3
-- [5, 1, 101]

-- window_functions: fill days
WITH qg_step_0 AS (SELECT t0."issued_on" AS c0, count(*) AS c1
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL AND t0."issued_on" BETWEEN DATE ?2 AND DATE ?3
GROUP BY t0."issued_on"), qg_step_1 AS (SELECT date_add('day', k + n, c0) AS c0
FROM (SELECT c0, greatest(date_diff('day', c0, c1), 0) AS steps
FROM (SELECT t4.c0 AS c0, t4.c1 AS c1
FROM (SELECT DATE ?4 AS c0, DATE ?5 AS c1) AS t4
WHERE t4.c0 <= t4.c1)) CROSS
JOIN UNNEST(sequence(0, steps, 1000)) AS thousands (k) CROSS
JOIN UNNEST(sequence(0, least(steps - k, 999))) AS ones (n)) SELECT t1.c0, t1.c1
FROM (SELECT t7.c0 AS c0, coalesce(max(t7.c1), CAST(?6 AS bigint)) AS c1
FROM (SELECT t5.c0 AS c0, t5.c1 AS c1
FROM qg_step_0 AS t5
UNION ALL SELECT t6.c0 AS c0, CAST(NULL AS tinyint) AS c1
FROM qg_step_1 AS t6) AS t7
GROUP BY t7.c0) AS t1 ORDER BY t1.c0 NULLS LAST
LIMIT ?7
-- [1, "2026-02-27", "2026-03-01", "2026-02-27", "2026-03-01", 0, 101]

-- window_functions: fill for each other key
WITH qg_step_0 AS (SELECT t0."customer_id" AS c0, date_trunc('quarter', if(year(t0."issued_on") BETWEEN -200000 AND 200000, t0."issued_on")) AS c1, count(*) AS c2
FROM "invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND t0."deleted_at" IS NULL AND t0."customer_id" <= CAST(?2 AS bigint)
GROUP BY t0."customer_id", date_trunc('quarter', if(year(t0."issued_on") BETWEEN -200000 AND 200000, t0."issued_on"))), qg_step_1 AS (SELECT date_add('quarter', k + n, c0) AS c0
FROM (SELECT c0, greatest(date_diff('quarter', c0, c1), 0) AS steps
FROM (SELECT t4.c0 AS c0, t4.c1 AS c1
FROM (SELECT (SELECT min(t2.c1) AS c0
FROM qg_step_0 AS t2) AS c0, (SELECT max(t3.c1) AS c0
FROM qg_step_0 AS t3) AS c1) AS t4
WHERE t4.c0 <= t4.c1)) CROSS
JOIN UNNEST(sequence(0, steps, 1000)) AS thousands (k) CROSS
JOIN UNNEST(sequence(0, least(steps - k, 999))) AS ones (n)) SELECT t1.c0, t1.c1, t1.c2
FROM (SELECT t9.c0 AS c0, t9.c1 AS c1, coalesce(max(t9.c2), CAST(?3 AS bigint)) AS c2
FROM (SELECT t5.c0 AS c0, t5.c1 AS c1, t5.c2 AS c2
FROM qg_step_0 AS t5
UNION ALL SELECT t8.c0 AS c0, t6.c0 AS c1, CAST(NULL AS tinyint) AS c2
FROM qg_step_1 AS t6
JOIN (SELECT DISTINCT t7.c0 AS c0
FROM qg_step_0 AS t7) AS t8 ON 1 = 1) AS t9
GROUP BY t9.c0, t9.c1) AS t1 ORDER BY t1.c0 NULLS LAST, t1.c1 NULLS LAST
LIMIT ?4
-- [1, 2, 0, 101]

-- generated 1
SELECT CASE WHEN regexp_like(coalesce(json_extract_scalar(json_extract(t0."stock", ?1), '$'), nullif(json_format(json_extract(t0."stock", ?1)), 'null')), '\A-?[0-9]{1,18}\z') THEN
try_cast(coalesce(json_extract_scalar(json_extract(t0."stock", ?1), '$'), nullif(json_format(json_extract(t0."stock", ?1)), 'null')) AS bigint) END, t0."id", t0."price", CASE WHEN t0."id" = 0e0 THEN
CASE WHEN t0."id" > 0e0 THEN 0e0 WHEN t0."id" = 0e0 THEN 1e0 END WHEN abs(ln(abs(power(t0."id", t0."id")))) < 69 THEN power(t0."id", t0."id") END, CASE WHEN t0."id" BETWEEN -68.99999999999999e0 AND
68.99999999999999e0 THEN exp(t0."id") END, t0."price", t0."price", t0."id"
FROM "stored_products" AS t0
WHERE NOT (NOT (t0."tenant_id" = CAST(?2 AS bigint))) AND t0."deleted_at" IS NULL AND t0."price" BETWEEN DECIMAL ?3 AND DECIMAL ?4 ORDER BY t0."price" DESC NULLS LAST, t0."price" DESC NULLS LAST,
t0."id" DESC NULLS LAST
LIMIT ?5
-- ["$[\"a b\"][\"c\"]", 1, "-2.5", "10.5", 101]

-- generated 2
SELECT (SELECT max(CASE WHEN t2."seen" BETWEEN -62135596800000 AND 253402300799999 THEN CAST(from_unixtime_nanos(try_cast(round(t2."seen" * 1000.0) AS decimal(19, 0)) * 1000) AS timestamp(6)) END) AS
c0
FROM "stored_comments" AS t0 LEFT JOIN "stored_customers" AS t1 ON t1."id" = t0."subject_id" AND t0."subject_type" = ?1 AND t0."subject_type" = ?2 AND NOT (NOT (t1."tenant_id" = CAST(?3 AS bigint)))
AND t1."deleted_at" IS NULL LEFT JOIN "stored_customers" AS t2 ON t2."id" = t1."referrer_id" AND NOT (NOT (t2."tenant_id" = CAST(?4 AS bigint)))
WHERE (t0."tenant_id" = CAST(?5 AS bigint) OR (t0."tenant_id" IS NULL)) AND t0."deleted_at" IS NULL AND t1."id" > CASE WHEN t1."id" IS NOT NULL THEN length(CASE WHEN strpos(substr(t1."email", 2), '@')
> 0 THEN try(concat(substr(t1."email", 1, 1), '***', substr(t1."email", -strpos(reverse(t1."email"), '@')))) WHEN t1."email" IS NOT NULL THEN '***' END) END), (SELECT
transform(ARRAY[regexp_extract(?6, '\A(?!0000)[0-9]{4}-[0-9]{2}-[0-9]{2}([T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?(Z|[+-](0[0-9]|1[0-5]):[0-5][0-9])?)?\z')], s ->
date_add('minute', coalesce(if(substr(s, -6, 1) = '-', 1, -1) * (try_cast(regexp_extract(s, ':.*[+-](..):..', 1) AS bigint) * 60 + try_cast(substr(s, -2) AS bigint)), 0),
try_cast(replace(regexp_extract(s, '.{10}(.[0-9:]+([.][0-9]{1,6})?)?'), 'T', ' ') AS timestamp(6))))[1] AS c0
FROM "stored_tags" AS t3
WHERE t3."rank" <> t3."rank" AND t3."tenant_id" > t3."rank" ORDER BY 1 NULLS LAST, t3."id" NULLS LAST
LIMIT ?7)
LIMIT ?8
-- ["customer", "customer", 1, 1, 1, "2026-04-04T15:59:59.750000+00:00", 1, 101]

-- generated 3
SELECT count(DISTINCT if(rand() < 2, t0."phone")), min(t1."phone"), CASE WHEN count(DISTINCT if(rand() < 2, t0."phone")) >= 0e0 THEN sqrt(count(DISTINCT if(rand() < 2, t0."phone"))) END
FROM "stored_customers" AS t0 LEFT JOIN "stored_customers" AS t1 ON t1."id" = t0."referrer_id" AND NOT (NOT (t1."tenant_id" = CAST(?1 AS bigint)))
WHERE NOT (NOT (t0."tenant_id" = CAST(?2 AS bigint))) AND t0."deleted_at" IS NULL ORDER BY 2 NULLS LAST, 1 NULLS LAST OFFSET ?3
LIMIT ?4
-- [1, 1, 2, 101]

-- generated 4
WITH qg_step_0 AS (SELECT t0."name" AS c0, first_value(t0."id") OVER (PARTITION BY t0."tenant_id" ORDER BY t0."name" DESC NULLS LAST, t0."id" NULLS LAST) AS c1
FROM "stored_tags" AS t0) SELECT t2."priority"
FROM qg_step_0 AS t1
JOIN "stored_invoices" AS t2 ON t1.c1 = (year(t2."issued") + 0) AND t2."tenant_id" = CAST(?1 AS bigint) AND NOT (EXISTS (SELECT 1
FROM "stored_lines" AS t3
WHERE t3."invoice_id" = t2."id" AND t3."quantity" < CAST(?2 AS bigint))) LEFT JOIN "stored_customers" AS t4 ON t4."id" = t2."customer_id" AND NOT (NOT (t4."tenant_id" = CAST(?3 AS bigint))) AND
t4."deleted_at" IS NULL
WHERE (t4."region" IS NOT NULL OR NOT (t2."tenant_id" IN (CAST(?4 AS bigint), CAST(?5 AS bigint), CAST(?6 AS bigint), CAST(?7 AS bigint)))) ORDER BY quarter(CAST(CAST(if(year(t2."issued") BETWEEN
-200000 AND 200000, t2."issued") AS timestamp(6)) AS date)) NULLS LAST, t2."tenant_id" DESC NULLS FIRST, (year(t2."issued") + 0) DESC NULLS LAST, t2."priority" DESC NULLS LAST
LIMIT ?8
-- [1, 0, 1, 2, 1, 2, 1, 101]

-- generated 5
SELECT t2."product_id", (year(t0."issued") + 0), try_cast(substr(regexp_extract(t0."code", '\A(?!0000)[0-9]{4}-[0-9]{2}-[0-9]{2}([T
]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?(Z|[+-](0[0-9]|1[0-5]):[0-5][0-9])?)?\z'), 1, 10) AS date), CASE WHEN CASE WHEN t2."quantity" BETWEEN -1e9 AND 1e9 THEN
try_cast(t2."quantity" AS bigint) END >= 1 AND CASE WHEN CAST(?1 AS bigint) BETWEEN -1e9 AND 1e9 THEN try_cast(CAST(?1 AS bigint) AS bigint) END >= 0 THEN substr(t0."code", CASE WHEN t2."quantity"
BETWEEN -1e9 AND 1e9 THEN try_cast(t2."quantity" AS bigint) END, CASE WHEN CAST(?1 AS bigint) BETWEEN -1e9 AND 1e9 THEN try_cast(CAST(?1 AS bigint) AS bigint) END) END, least(greatest(t0."priority",
t0."priority"), CAST(?2 AS bigint)), t0."customer_id", t0."tenant_id", t0."id", t2."id"
FROM "stored_invoices" AS t0 LEFT JOIN "stored_lines" AS t2 ON t2."invoice_id" = t0."id"
WHERE t0."tenant_id" = CAST(?3 AS bigint) AND NOT (EXISTS (SELECT 1
FROM "stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND t1."quantity" < CAST(?4 AS bigint))) ORDER BY t0."customer_id" NULLS LAST, t0."tenant_id" DESC NULLS FIRST, t0."id" DESC NULLS LAST, t2."id" DESC NULLS LAST
LIMIT ?5
-- [3, 1, 1, 0, 101]

-- generated 6
SELECT avg(CAST(CASE WHEN (coalesce(json_extract_scalar(json_extract(t2."tier", ?1), '$'), nullif(json_format(json_extract(t2."tier", ?1)), 'null')) >= t2."region" OR t0."tax" >= DECIMAL ?2) THEN
t2."credit" END AS double)), count(t0."margin"), avg(CAST(CASE WHEN (coalesce(json_extract_scalar(json_extract(t2."tier", ?3), '$'), nullif(json_format(json_extract(t2."tier", ?3)), 'null')) >=
t2."region" OR t0."tax" >= DECIMAL ?4) THEN t2."credit" END AS double))
FROM "stored_invoices" AS t0 LEFT JOIN "stored_customers" AS t2 ON t2."id" = t0."customer_id" AND NOT (NOT (t2."tenant_id" = CAST(?5 AS bigint))) AND t2."deleted_at" IS NULL
WHERE t0."tenant_id" = CAST(?6 AS bigint) AND NOT (EXISTS (SELECT 1
FROM "stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND t1."quantity" < CAST(?7 AS bigint))) ORDER BY sum(CAST(strpos(t0."note", t0."note") AS decimal(38, 0))) DESC NULLS LAST
LIMIT ?8
-- ["$[\"a b\"][\"c\"]", "0.3", "$[\"a b\"][\"c\"]", "0.3", 1, 1, 0, 101]

-- generated 7
SELECT t0."price", (t0."id" - t0."price"), trim(BOTH ' ' FROM t0."name"), t0."id"
FROM "stored_products" AS t0
WHERE NOT (NOT (t0."tenant_id" = CAST(?1 AS bigint))) AND t0."deleted_at" IS NULL ORDER BY t0."id" NULLS LAST
LIMIT ?2
-- [1, 6]

-- generated 8
SELECT t0."body", t0."tenant_id", nullif((SELECT t1."id" AS c0
FROM "stored_products" AS t1
WHERE NOT (NOT (t1."tenant_id" = CAST(?1 AS bigint))) AND t1."deleted_at" IS NULL AND t1."name" >= t0."subject_type" ORDER BY t1."id" NULLS FIRST
LIMIT ?2), DECIMAL ?3), first_value(t0."id") OVER (PARTITION BY t0."subject_type" ORDER BY t0."id" NULLS LAST, t0."id" NULLS LAST), dense_rank() OVER (PARTITION BY t0."stars" ORDER BY t0."subject_id"
DESC NULLS LAST)
FROM "stored_comments" AS t0
WHERE (t0."tenant_id" = CAST(?4 AS bigint) OR (t0."tenant_id" IS NULL)) AND t0."deleted_at" IS NULL AND t0."stars" <= CAST(?5 AS bigint) AND t0."subject_type" > t0."subject_type" ORDER BY
t0."tenant_id" NULLS LAST, t0."id" NULLS LAST OFFSET ?6
LIMIT ?7
-- [1, 1, "0.1", 1, 3, 4, 101]

-- generated 9
SELECT t0."referrer_id", day_of_year(t0."joined")
FROM "stored_customers" AS t0
WHERE NOT (NOT (t0."tenant_id" = CAST(?1 AS bigint))) AND t0."deleted_at" IS NULL AND NOT ((coalesce(t0."credit", CAST(?2 AS bigint)) IN (CAST(?3 AS bigint), DECIMAL ?4, DECIMAL ?5, DECIMAL ?6) OR
(t0."id" IN (SELECT t1."id" AS c0
FROM "stored_comments" AS t1
WHERE (t1."tenant_id" = CAST(?7 AS bigint) OR (t1."tenant_id" IS NULL)) AND t1."deleted_at" IS NULL AND t1."stars" = t0."tenant_id"
GROUP BY t1."id"
HAVING count(*) > CAST(?8 AS bigint))))) ORDER BY t0."phone" DESC NULLS FIRST, CASE WHEN regexp_like(CASE WHEN strpos(substr(t0."email", 2), '@') > 0 THEN try(concat(substr(t0."email", 1, 1), '***',
substr(t0."email", -strpos(reverse(t0."email"), '@')))) WHEN t0."email" IS NOT NULL THEN '***' END, '\A-?[0-9]{1,18}\z') THEN try_cast(CASE WHEN strpos(substr(t0."email", 2), '@') > 0 THEN
try(concat(substr(t0."email", 1, 1), '***', substr(t0."email", -strpos(reverse(t0."email"), '@')))) WHEN t0."email" IS NOT NULL THEN '***' END AS bigint) END NULLS LAST, t0."vip" NULLS LAST, t0."id"
NULLS LAST
LIMIT ?9
-- [1, 0, 1, "19.75", "0.35", "1.05", 1, 1, 101]

-- generated 10
SELECT DISTINCT t0."name", (SELECT t1."subject_type" AS c0
FROM "stored_comments" AS t1
WHERE (t1."tenant_id" = CAST(?1 AS bigint) OR (t1."tenant_id" IS NULL)) AND t1."deleted_at" IS NULL AND t1."tenant_id" > CASE WHEN t1."tenant_id" BETWEEN CAST(?2 AS bigint) AND CAST(?3 AS bigint) THEN
t1."id" ELSE t1."subject_id" END AND t1."stars" <> t1."tenant_id" ORDER BY t1."subject_type" NULLS LAST, t1."id" NULLS LAST
LIMIT ?4)
FROM "stored_tags" AS t0
WHERE t0."name" IN (?5, ?6, ?7)
GROUP BY t0."name" ORDER BY 1 NULLS LAST, 2 NULLS LAST
LIMIT ?8
-- [1, 1, 3, 1, "a", "ab", "zed", 101]

-- generated 11
SELECT t1.c0, t1.c1, t1.c2, avg(CAST(t1.c1 AS double)) OVER (PARTITION BY t1.c0)
FROM (SELECT minute(CASE WHEN t0."seen" BETWEEN -62135596800000 AND 253402300799999 THEN CAST(from_unixtime_nanos(try_cast(round(t0."seen" * 1000.0) AS decimal(19, 0)) * 1000) AS timestamp(6)) END) AS
c0, count(coalesce(t0."credit", CAST(?1 AS bigint))) AS c1, count(CASE WHEN t0."seen" BETWEEN -62135596800000 AND 253402300799999 THEN CAST(from_unixtime_nanos(try_cast(round(t0."seen" * 1000.0) AS
decimal(19, 0)) * 1000) AS timestamp(6)) END) AS c2
FROM "stored_customers" AS t0
WHERE NOT (NOT (t0."tenant_id" = CAST(?2 AS bigint))) AND t0."deleted_at" IS NULL AND length(CASE WHEN strpos(substr(t0."email", 2), '@') > 0 THEN try(concat(substr(t0."email", 1, 1), '***',
substr(t0."email", -strpos(reverse(t0."email"), '@')))) WHEN t0."email" IS NOT NULL THEN '***' END) <= CAST(?3 AS bigint) AND (NOT (t0."credit" IN (DECIMAL ?4, CAST(?5 AS bigint), DECIMAL ?6, CAST(?7
AS bigint))) OR length(CASE WHEN strpos(substr(t0."email", 2), '@') > 0 THEN try(concat(substr(t0."email", 1, 1), '***', substr(t0."email", -strpos(reverse(t0."email"), '@')))) WHEN t0."email" IS NOT
NULL THEN '***' END) IN (CAST(?8 AS bigint), CAST(?9 AS bigint), CAST(?10 AS bigint), CAST(?11 AS bigint)))
GROUP BY minute(CASE WHEN t0."seen" BETWEEN -62135596800000 AND 253402300799999 THEN CAST(from_unixtime_nanos(try_cast(round(t0."seen" * 1000.0) AS decimal(19, 0)) * 1000) AS timestamp(6)) END)) AS t1
WHERE t1.c2 > CAST(?12 AS bigint) ORDER BY t1.c0 NULLS LAST
LIMIT ?13
-- [0, 1, 3, "0.25", -20, "19.75", 10, -1, 1, 2, 5, 2, 101]

-- generated 12
SELECT ?1, coalesce(json_extract_scalar(json_extract(t0."tier", ?2), '$'), nullif(json_format(json_extract(t0."tier", ?2)), 'null')), t0."joined", t0."id"
FROM "stored_customers" AS t0
WHERE NOT (NOT (t0."tenant_id" = CAST(?3 AS bigint))) AND t0."deleted_at" IS NULL AND (t0."name" < ?4 OR month(CAST(CASE WHEN t0."seen" BETWEEN -62135596800000 AND 253402300799999 THEN
CAST(from_unixtime_nanos(try_cast(round(t0."seen" * 1000.0) AS decimal(19, 0)) * 1000) AS timestamp(6)) END AS date)) < day_of_year(t0."joined")) ORDER BY t0."joined" NULLS LAST, t0."id" NULLS LAST
LIMIT ?5
-- ["[REDACTED]", "$[\"a b\"][\"c\"]", 1, "x1", 9]

-- generated 13
SELECT t0."note", t2."region", t0."tax", transform(ARRAY[regexp_extract(t2."region", '\A(?!0000)[0-9]{4}-[0-9]{2}-[0-9]{2}([T
]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?(Z|[+-](0[0-9]|1[0-5]):[0-5][0-9])?)?\z')], s -> date_add('minute', coalesce(if(substr(s, -6, 1) = '-', 1, -1) * (try_cast(regexp_extract(s,
':.*[+-](..):..', 1) AS bigint) * 60 + try_cast(substr(s, -2) AS bigint)), 0), try_cast(replace(regexp_extract(s, '.{10}(.[0-9:]+([.][0-9]{1,6})?)?'), 'T', ' ') AS timestamp(6))))[1],
(CAST((year(t0."issued") + 0) AS double) / nullif(CAST(CAST(?1 AS bigint) AS double), 0)), CASE WHEN t0."issued" = DATE ?2 THEN ?3 WHEN t0."priority" BETWEEN CAST(?4 AS bigint) AND CAST(?5 AS bigint)
THEN t0."note" ELSE coalesce(t0."note", t0."note") END, dense_rank() OVER (ORDER BY t0."tax" NULLS LAST)
FROM "stored_invoices" AS t0 LEFT JOIN "stored_customers" AS t2 ON t2."id" = t0."customer_id" AND NOT (NOT (t2."tenant_id" = CAST(?6 AS bigint))) AND t2."deleted_at" IS NULL
WHERE t0."tenant_id" = CAST(?7 AS bigint) AND NOT (EXISTS (SELECT 1
FROM "stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND t1."quantity" < CAST(?8 AS bigint))) ORDER BY t0."id" NULLS LAST
LIMIT ?9
-- [5, "2025-12-29", "axb", 0, 1, 1, 1, 0, 1001]

-- generated 14
SELECT t0."tenant_id", count(DISTINCT if(rand() < 2, (t0."total" - t0."tax"))), sum(t0."total"), min((year(t0."issued") + 0)), ?1
FROM "stored_invoices" AS t0
WHERE t0."tenant_id" = CAST(?2 AS bigint) AND NOT (EXISTS (SELECT 1
FROM "stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND t1."quantity" < CAST(?3 AS bigint)))
GROUP BY t0."status", t0."tenant_id" ORDER BY min(t0."priority") DESC NULLS LAST, t0."status" DESC NULLS LAST, t0."tenant_id" DESC NULLS LAST
LIMIT ?4
-- ["abc", 1, 0, 101]

-- generated 15
SELECT (year(t0."issued") + 0), t0."priority", try(CAST(floor((t0."total" - t0."tax")) AS decimal(38, 0))), t0."tax", try(round(t0."total", 2)), t0."id"
FROM "stored_invoices" AS t0
WHERE t0."tenant_id" = CAST(?1 AS bigint) AND NOT (EXISTS (SELECT 1
FROM "stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND t1."quantity" < CAST(?2 AS bigint))) ORDER BY t0."id" NULLS LAST
LIMIT ?3
-- [1, 0, 9]

