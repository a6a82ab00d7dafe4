-- aggregates: over no rows
SELECT qg_sum(CASE WHEN +t0."total" < '' THEN t0."total" END), qg_avg(CASE WHEN +t0."total" < '' THEN t0."total" END), min(CASE WHEN +t0."total" < '' THEN t0."total" END), max(CASE WHEN +t0."total" <
'' THEN t0."total" END), count(CASE WHEN +t0."total" < '' THEN t0."total" END), count(DISTINCT CASE WHEN +t0."total" < '' THEN t0."total" END), count(*)
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL AND t0."id" < ?2
LIMIT ?3
-- [1, 0, 101]

-- aggregates: min and max keep the type
SELECT min(qg_date(t0."issued_on")), max(qg_instant(t0."paid_at")), min(t0."status")
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL
LIMIT ?2
-- [1, 101]

-- aggregates: median interpolates
SELECT qg_percentile(CASE WHEN +t0."quantity" < '' THEN t0."quantity" END, 0.5)
FROM "lines" AS t0
WHERE EXISTS (SELECT 1
FROM "invoices" AS t1
WHERE t1."deleted_at" IS NULL AND t1."id" = t0."invoice_id" AND CASE WHEN +t0."invoice_id" < '' THEN t0."invoice_id" END IS NOT NULL AND t1."tenant_id" = ?1) AND NOT ((NOT (t0."invoice_id" IS NULL)
AND typeof(t0."invoice_id") <> 'integer'))
LIMIT ?2
-- [1, 101]

-- aggregates: join_text in byte order without nulls
SELECT qg_join_text(t0."note")
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL
LIMIT ?2
-- [1, 101]

-- aggregates: a term of aggregates
SELECT qg_divide(CASE WHEN qg_sum(CASE WHEN +t0."tax" < '' THEN t0."tax" END) BETWEEN -1e30 AND 1e30 THEN qg_sum(CASE WHEN +t0."tax" < '' THEN t0."tax" END) END, CASE WHEN qg_sum(CASE WHEN +t0."total"
< '' THEN t0."total" END) BETWEEN -1e30 AND 1e30 THEN qg_sum(CASE WHEN +t0."total" < '' THEN t0."total" END) END)
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL
LIMIT ?2
-- [1, 101]

-- aggregates: grouped by a term with a value in it
SELECT qg_modulo(t0."id", ?1), count(*)
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?2 AND t0."deleted_at" IS NULL
GROUP BY 1 ORDER BY 1 NULLS LAST
LIMIT ?3
-- [2, 1, 101]

-- aggregates: sorted by an aggregate that is not selected
SELECT t0."status"
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL
GROUP BY t0."status" ORDER BY qg_sum(CASE WHEN +t0."total" < '' THEN t0."total" END) DESC NULLS LAST, t0."status" DESC NULLS LAST
LIMIT ?2
-- [1, 101]

-- aggregates: having not equal
SELECT CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END, qg_sum(CASE WHEN +t0."total" < '' THEN t0."total" END)
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL
GROUP BY CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END
HAVING NOT (qg_sum(CASE WHEN +t0."total" < '' THEN t0."total" END) = ?2) ORDER BY CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END NULLS LAST
LIMIT ?3
-- [1, 140, 101]

-- aggregates: having between
SELECT CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END, qg_sum(CASE WHEN +t0."total" < '' THEN t0."total" END)
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL
GROUP BY CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END
HAVING qg_sum(CASE WHEN +t0."total" < '' THEN t0."total" END) BETWEEN ?2 AND ?3 ORDER BY CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END NULLS LAST
LIMIT ?4
-- [1, 9.5, 140, 101]

-- aggregates: having entries all hold
SELECT CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END, qg_sum(CASE WHEN +t0."total" < '' THEN t0."total" END)
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL
GROUP BY CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END
HAVING qg_sum(CASE WHEN +t0."total" < '' THEN t0."total" END) >= ?2 AND qg_sum(CASE WHEN +t0."total" < '' THEN t0."total" END) <= ?3 AND qg_sum(CASE WHEN +t0."total" < '' THEN t0."total" END) IS NOT
NULL ORDER BY CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END NULLS LAST
LIMIT ?4
-- [1, 140, 140, 101]

-- aggregates: having a group
SELECT CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END, qg_sum(CASE WHEN +t0."total" < '' THEN t0."total" END)
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL
GROUP BY CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END
HAVING (qg_sum(CASE WHEN +t0."total" < '' THEN t0."total" END) > ?2 OR qg_sum(CASE WHEN +t0."total" < '' THEN t0."total" END) IS NULL) ORDER BY CASE WHEN +t0."customer_id" < '' THEN t0."customer_id"
END NULLS LAST
LIMIT ?3
-- [1, 200, 101]

-- aggregates: having two terms
SELECT CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END, qg_sum(CASE WHEN +t0."total" < '' THEN t0."total" END)
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL
GROUP BY CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END
HAVING min(CASE WHEN +t0."total" < '' THEN t0."total" END) = max(CASE WHEN +t0."total" < '' THEN t0."total" END) ORDER BY CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END NULLS LAST
LIMIT ?2
-- [1, 101]

-- aggregates: having on a date
SELECT max(qg_date(t0."issued_on"))
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL
GROUP BY CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END
HAVING max(qg_date(t0."issued_on")) < ?2 ORDER BY CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END NULLS LAST
LIMIT ?3
-- [1, "2026-04-30", 101]

-- aggregates: a childless parent is no child
SELECT qg_sum(CASE WHEN CASE WHEN +t1."invoice_id" < '' THEN t1."invoice_id" END IS NOT NULL THEN coalesce(CASE WHEN +t2."price" < '' THEN t2."price" END, ?1) END)
FROM "invoices" AS t0 LEFT JOIN "lines" AS t1 ON t1."invoice_id" = t0."id" AND CASE WHEN +t1."invoice_id" < '' THEN t1."invoice_id" END IS NOT NULL AND NOT ((NOT (t1."invoice_id" IS NULL) AND
typeof(t1."invoice_id") <> 'integer')) LEFT JOIN "products" AS t2 ON t2."id" = t1."product_id" AND CASE WHEN +t1."product_id" < '' THEN t1."product_id" END IS NOT NULL
WHERE t0."tenant_id" = ?2 AND t0."deleted_at" IS NULL
LIMIT ?3
-- [1000, 1, 101]

-- aggregates: stddev and join_text beside a branch
SELECT t6.c0, t6.c1, t6.c2
FROM (SELECT max(t5.c0) AS c0, max(t5.c1) AS c1, max(t5.c2) AS c2
FROM (SELECT qg_stddev(CASE WHEN +t0."tax" < '' THEN t0."tax" END) AS c0, NULL AS c1, NULL AS c2
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL
UNION ALL SELECT NULL AS c0, qg_join_text(t3."name") AS c1, NULL AS c2
FROM "invoices" AS t0 LEFT JOIN "invoice_tags" AS t1 ON t1."invoice_id" = t0."id" AND CASE WHEN +t1."invoice_id" < '' THEN t1."invoice_id" END IS NOT NULL AND EXISTS (SELECT 1
FROM "tags" AS t2
WHERE t2."tenant_id" = ?2 AND (t2."retired" IS NULL OR qg_boolean(t2."retired") = ?3) AND t2."id" = t1."tag_id" AND CASE WHEN +t1."tag_id" < '' THEN t1."tag_id" END IS NOT NULL) LEFT JOIN "tags" AS t3
ON t3."id" = t1."tag_id" AND CASE WHEN +t1."tag_id" < '' THEN t1."tag_id" END IS NOT NULL AND t3."tenant_id" = ?4 AND (t3."retired" IS NULL OR qg_boolean(t3."retired") = ?5)
WHERE t0."tenant_id" = ?6 AND t0."deleted_at" IS NULL
UNION ALL SELECT NULL AS c0, NULL AS c1, qg_sum(CASE WHEN +t4."quantity" < '' THEN t4."quantity" END) AS c2
FROM "invoices" AS t0 LEFT JOIN "lines" AS t4 ON t4."invoice_id" = t0."id" AND CASE WHEN +t4."invoice_id" < '' THEN t4."invoice_id" END IS NOT NULL AND NOT ((NOT (t4."invoice_id" IS NULL) AND
typeof(t4."invoice_id") <> 'integer'))
WHERE t0."tenant_id" = ?7 AND t0."deleted_at" IS NULL) AS t5) AS t6
LIMIT ?8
-- [1, 1, false, 1, false, 1, 1, 101]

-- combinations: a function of a grouped term
SELECT qg_upper(CASE WHEN CASE WHEN +t0."total" < '' THEN t0."total" END >= ?1 THEN ?2 ELSE ?3 END), count(*)
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?4 AND t0."deleted_at" IS NULL
GROUP BY CASE WHEN CASE WHEN +t0."total" < '' THEN t0."total" END >= ?1 THEN ?2 ELSE ?3 END ORDER BY 1 NULLS LAST, CASE WHEN CASE WHEN +t0."total" < '' THEN t0."total" END >= ?1 THEN ?2 ELSE ?3 END
NULLS LAST
LIMIT ?5
-- [100, "large", "small", 1, 101]

-- combinations: grouped by a constant
SELECT ?1, count(*)
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?2 AND t0."deleted_at" IS NULL
GROUP BY 1
LIMIT ?3
-- ["all", 1, 101]

-- combinations: cases of aggregates
SELECT t0."status", CASE WHEN count(*) > ?1 THEN qg_sum(CASE WHEN +t0."total" < '' THEN t0."total" END) ELSE ?2 END
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?3 AND t0."deleted_at" IS NULL
GROUP BY t0."status" ORDER BY t0."status" NULLS LAST
LIMIT ?4
-- [1, 0, 1, 101]

-- combinations: a period keeps its spelling through aggregates
SELECT min(qg_start_of(qg_date(t0."issued_on"), 2)), count(DISTINCT qg_start_of(qg_date(t0."issued_on"), 2))
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL
LIMIT ?2
-- [1, 101]

-- combinations: a window over a term with values
SELECT row_number() OVER (PARTITION BY CASE WHEN CASE WHEN +t0."total" < '' THEN t0."total" END >= ?1 THEN ?2 ELSE ?3 END ORDER BY t0."id")
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?4 AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT ?5
-- [100, "large", "small", 1, 101]

-- combinations: a row count filtered by children counts parents
SELECT t3.c0
FROM (SELECT count(t2.c0) AS c0
FROM (SELECT max(CASE WHEN CASE WHEN CASE WHEN +t1."quantity" < '' THEN t1."quantity" END >= ?1 THEN 1 END IS NOT NULL THEN 1 END) AS c0
FROM "invoices" AS t0 LEFT JOIN "lines" AS t1 ON t1."invoice_id" = t0."id" AND CASE WHEN +t1."invoice_id" < '' THEN t1."invoice_id" END IS NOT NULL AND NOT ((NOT (t1."invoice_id" IS NULL) AND
typeof(t1."invoice_id") <> 'integer'))
WHERE t0."tenant_id" = ?2 AND t0."deleted_at" IS NULL
GROUP BY t0."id") AS t2) AS t3
LIMIT ?3
-- [5, 1, 101]

-- combinations: a subplan on the left
SELECT t0."id"
FROM "customers" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL AND (SELECT count(*) AS c0
FROM "invoices" AS t1
WHERE t1."tenant_id" = ?2 AND t1."deleted_at" IS NULL AND t1."customer_id" = t0."id" AND CASE WHEN +t1."customer_id" < '' THEN t1."customer_id" END IS NOT NULL) BETWEEN ?3 AND ?4 ORDER BY t0."id"
LIMIT ?5
-- [1, 1, 1, 1, 101]

-- combinations: a subplan inside a function
SELECT DISTINCT coalesce((SELECT t1."name" AS c0
FROM "customers" AS t1
WHERE t1."tenant_id" = ?1 AND t1."deleted_at" IS NULL AND t1."id" = t0."customer_id" AND CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END IS NOT NULL), ?2)
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?3 AND t0."deleted_at" IS NULL ORDER BY 1 NULLS LAST
LIMIT ?4
-- [1, "nobody", 1, 101]

-- combinations: a relation test in having
SELECT t2.c1
FROM (SELECT t0."id" AS c0, t0."name" AS c1
FROM "customers" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL
GROUP BY 1, 2) AS t2
WHERE NOT (EXISTS (SELECT 1
FROM "invoices" AS t1
WHERE t1."tenant_id" = ?2 AND t1."deleted_at" IS NULL AND t1."customer_id" = t2.c0 AND CASE WHEN +t1."customer_id" < '' THEN t1."customer_id" END IS NOT NULL)) ORDER BY t2.c0 NULLS LAST, t2.c1 NULLS
LAST
LIMIT ?3
-- [1, 1, 101]

-- combinations: steps inside a subplan
WITH qg_step_0 AS MATERIALIZED (SELECT CASE WHEN +t1."customer_id" < '' THEN t1."customer_id" END AS c0, qg_sum(CASE WHEN +t1."total" < '' THEN t1."total" END) AS c1
FROM "invoices" AS t1
WHERE t1."tenant_id" = ?1 AND t1."deleted_at" IS NULL
GROUP BY 1) SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?2 AND t0."deleted_at" IS NULL AND t0."total" > (SELECT qg_avg(t2.c1) AS c0
FROM qg_step_0 AS t2) AND CASE WHEN +t0."total" < '' THEN t0."total" END IS NOT NULL ORDER BY t0."id"
LIMIT ?3
-- [1, 1, 101]

-- combinations: a step's months make quarters
WITH qg_step_0 AS (SELECT qg_start_of(qg_date(t0."issued_on"), 2) AS c0, qg_sum(CASE WHEN +t0."total" < '' THEN t0."total" END) AS c1
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL
GROUP BY 1) SELECT qg_start_of(t1.c0, 3), max(t1.c1)
FROM qg_step_0 AS t1
GROUP BY qg_start_of(t1.c0, 3) ORDER BY 1 NULLS LAST
LIMIT ?2
-- [1, 101]

-- combinations: fill starts after an excluded period
WITH RECURSIVE qg_step_0 AS (SELECT qg_start_of(qg_date(t0."issued_on"), 2) AS c0, count(*) AS c1
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL AND qg_start_of(qg_date(t0."issued_on"), 2) > ?2 AND qg_start_of(qg_date(t0."issued_on"), 2) < ?3
GROUP BY 1), qg_step_1 AS (SELECT t4.c0 AS c0, t4.c1 AS c1
FROM (SELECT qg_start_of(qg_add_months(?4, 1), 2) AS c0, qg_start_of(?5, 2) AS c1) AS t4
WHERE t4.c0 <= t4.c1
UNION ALL SELECT qg_add_months(t5.c0, 1) AS c0, t5.c1 AS c1
FROM qg_step_1 AS t5
WHERE t5.c0 < t5.c1) SELECT t1.c0, t1.c1
FROM (SELECT t8.c0 AS c0, coalesce(max(t8.c1), ?6) AS c1
FROM (SELECT t6.c0 AS c0, t6.c1 AS c1
FROM qg_step_0 AS t6
UNION ALL SELECT t7.c0 AS c0, NULL AS c1
FROM qg_step_1 AS t7) AS t8
GROUP BY 1) AS t1 ORDER BY t1.c0 NULLS LAST
LIMIT ?7
-- [1, "2026-02-01", "2026-06-01", "2026-02-01", "2026-05-31", 0, 101]

-- combinations: a join on an inequality and a path
SELECT t0."id", count(*)
FROM "lines" AS t0 LEFT JOIN "products" AS t3 ON t3."id" = t0."product_id" AND CASE WHEN +t0."product_id" < '' THEN t0."product_id" END IS NOT NULL
JOIN "products" AS t2 ON t2."price" > t3."price" AND CASE WHEN +t2."price" < '' THEN t2."price" END IS NOT NULL AND CASE WHEN +t3."price" < '' THEN t3."price" END IS NOT NULL
WHERE EXISTS (SELECT 1
FROM "invoices" AS t1
WHERE t1."deleted_at" IS NULL AND t1."id" = t0."invoice_id" AND CASE WHEN +t0."invoice_id" < '' THEN t0."invoice_id" END IS NOT NULL AND t1."tenant_id" = ?1) AND NOT ((NOT (t0."invoice_id" IS NULL)
AND typeof(t0."invoice_id") <> 'integer'))
GROUP BY t0."id" ORDER BY t0."id"
LIMIT ?2
-- [1, 101]

-- errors: counts and filtered aggregates need no new grant
SELECT count(*), qg_sum(CASE WHEN t0."status" = ?1 THEN CASE WHEN +t0."total" < '' THEN t0."total" END END)
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?2 AND t0."deleted_at" IS NULL
LIMIT ?3
-- ["paid", 1, 101]

-- errors: distinct and offset need no new grant
SELECT DISTINCT t0."status"
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL ORDER BY 1 NULLS LAST
LIMIT ?2 OFFSET ?3
-- [1, 101, 2]

-- limits: pages of groups
SELECT t0."status"
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL
GROUP BY t0."status" ORDER BY count(*) DESC NULLS LAST, t0."status" NULLS LAST
LIMIT ?2
-- [1, 4]

-- limits: keyset on an instant with nulls first
SELECT t0."id", qg_instant(t0."paid_at"), t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL ORDER BY qg_instant(t0."paid_at") NULLS FIRST, t0."id"
LIMIT ?2
-- [1, 3]

-- operators: not_in leaves out null
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL AND NOT (CASE WHEN +t0."total" < '' THEN t0."total" END IN (?2, ?3)) ORDER BY t0."id"
LIMIT ?4
-- [1, 100, 9.5, 101]

-- operators: not_like
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL AND NOT ((t0."note" LIKE ?2 ESCAPE '\' AND qg_like(CAST(t0."note" AS TEXT), ?3))) ORDER BY t0."id"
LIMIT ?4
-- [1, "%", "%order%", 101]

-- operators: or stays inside the scope
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL AND (t0."status" = ?2 OR t0."total" >= ?3 AND CASE WHEN +t0."total" < '' THEN t0."total" END IS NOT NULL) ORDER BY t0."id"
LIMIT ?4
-- [1, "paid", 100, 101]

-- operators: not negates the conjunction
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL AND NOT (t0."status" = ?2 AND CASE WHEN +t0."total" < '' THEN t0."total" END >= ?3) ORDER BY t0."id"
LIMIT ?4
-- [1, "paid", 100, 101]

-- operators: not of not
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL AND NOT (NOT (CASE WHEN +t0."total" < '' THEN t0."total" END >= ?2)) ORDER BY t0."id"
LIMIT ?3
-- [1, 100, 101]

-- operators: two columns leave out null
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL AND t0."total" <> t0."tax" AND CASE WHEN +t0."total" < '' THEN t0."total" END IS NOT NULL AND CASE WHEN +t0."tax" < '' THEN t0."tax" END IS NOT
NULL ORDER BY t0."id"
LIMIT ?2
-- [1, 101]

-- operators: a function beside column
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL AND CAST(substr(qg_date(t0."issued_on"), 6, 2) AS INTEGER) IN (?2, ?3) ORDER BY t0."id"
LIMIT ?4
-- [1, 2, 7, 101]

-- operators: an instant after a whole day
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL AND qg_date_of(qg_instant(t0."paid_at")) > qg_date(t0."issued_on") ORDER BY t0."id"
LIMIT ?2
-- [1, 101]

-- operators: two periods
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL AND qg_start_of(qg_date(t0."issued_on"), 1) = qg_start_of(qg_date_of(qg_instant(t0."paid_at")), 1) ORDER BY t0."id"
LIMIT ?2
-- [1, 101]

-- operators: sort by a term
SELECT t0."id"
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL ORDER BY CAST(substr(qg_date(t0."issued_on"), 9, 2) AS INTEGER) NULLS LAST, t0."id"
LIMIT ?2
-- [1, 101]

-- operators: constants
SELECT ?1, ?2, ?3, ?4
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?5 AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT ?6
-- [1, 2.5, "it's", true, 1, 2]

-- subplans: in a grouped plan
SELECT t0."id"
FROM "customers" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL AND (t0."id" IN (SELECT CASE WHEN +t1."customer_id" < '' THEN t1."customer_id" END AS c0
FROM "invoices" AS t1
WHERE t1."tenant_id" = ?2 AND t1."deleted_at" IS NULL
GROUP BY 1
HAVING count(*) > ?3)) ORDER BY t0."id"
LIMIT ?4
-- [1, 1, 1, 101]

-- subplans: an inner limit is honoured
WITH qg_step_0 AS (SELECT CASE WHEN +t0."total" < '' THEN t0."total" END AS c0
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL ORDER BY CASE WHEN +t0."total" < '' THEN t0."total" END DESC NULLS LAST, t0."id" DESC
LIMIT ?2) SELECT qg_sum(t1.c0)
FROM qg_step_0 AS t1
LIMIT ?3
-- [1, 2, 101]

-- subplans: a single row needs no on
WITH qg_step_0 AS (SELECT qg_sum(CASE WHEN +t0."total" < '' THEN t0."total" END) AS c0
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL) SELECT qg_divide(CASE WHEN t1."total" BETWEEN -1e30 AND 1e30 THEN t1."total" END, CASE WHEN t2.c0 BETWEEN -1e30 AND 1e30 THEN t2.c0 END)
FROM "invoices" AS t1
JOIN qg_step_0 AS t2 ON 1 = 1
WHERE t1."tenant_id" = ?2 AND t1."deleted_at" IS NULL AND t1."status" = ?3 ORDER BY t1."id"
LIMIT ?4
-- [1, 1, "paid", 101]

-- subplans: operators apply from left to right
SELECT t8.c0
FROM (SELECT t6.c0 AS c0
FROM (SELECT t4.c0 AS c0
FROM (SELECT t2.c0 AS c0
FROM (SELECT CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END AS c0
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL AND t0."status" = ?2) AS t2
UNION SELECT t3.c0 AS c0
FROM (SELECT t1."id" AS c0
FROM "customers" AS t1
WHERE t1."tenant_id" = ?3 AND t1."deleted_at" IS NULL AND t1."country" = ?4) AS t3) AS t4) AS t6 INTERSECT SELECT t7.c0 AS c0
FROM (SELECT t5."id" AS c0
FROM "customers" AS t5
WHERE t5."tenant_id" = ?5 AND t5."deleted_at" IS NULL AND t5."country" = ?6) AS t7) AS t8 ORDER BY t8.c0 NULLS LAST
LIMIT ?7
-- [1, "paid", 1, "US", 1, "US", 101]

-- window_functions: rank with nulls first
SELECT rank() OVER (ORDER BY CASE WHEN +t0."total" < '' THEN t0."total" END NULLS FIRST)
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT ?2
-- [1, 101]

-- window_functions: dense_rank
SELECT dense_rank() OVER (ORDER BY CASE WHEN +t0."total" < '' THEN t0."total" END DESC NULLS LAST)
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT ?2
-- [1, 101]

-- window_functions: percent_rank
SELECT percent_rank() OVER (ORDER BY CASE WHEN +t0."total" < '' THEN t0."total" END DESC NULLS LAST)
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT ?2
-- [1, 101]

-- window_functions: ntile
SELECT ntile(4) OVER (ORDER BY t0."id")
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT ?2
-- [1, 101]

-- window_functions: lag
SELECT lag(CASE WHEN +t0."total" < '' THEN t0."total" END) OVER (ORDER BY t0."id")
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT ?2
-- [1, 101]

-- window_functions: lead by two
SELECT lead(t0."id", 2) OVER (ORDER BY t0."id")
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT ?2
-- [1, 101]

-- window_functions: first_value
SELECT first_value(t0."status") OVER (PARTITION BY CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END ORDER BY t0."id")
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT ?2
-- [1, 101]

-- window_functions: aggregates over a partition
SELECT count(*) OVER (PARTITION BY CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END), min(CASE WHEN +t0."total" < '' THEN t0."total" END) OVER (PARTITION BY CASE WHEN +t0."customer_id" < ''
THEN t0."customer_id" END), max(CASE WHEN +t0."total" < '' THEN t0."total" END) OVER (PARTITION BY CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END), qg_avg(CASE WHEN +t0."total" < '' THEN
t0."total" END) OVER (PARTITION BY CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END)
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT ?2
-- [1, 101]

-- window_functions: a window runs after having
SELECT t1.c0, qg_sum(t1.c1) OVER ()
FROM (SELECT CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END AS c0, qg_sum(CASE WHEN +t0."total" < '' THEN t0."total" END) AS c1, count(*) AS c2
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL
GROUP BY 1) AS t1
WHERE t1.c2 > ?2 ORDER BY t1.c0 NULLS LAST
LIMIT ?3
-- [1, 1, 101]

-- window_functions: a window's argument in sort means the alias before the column
SELECT t0."id", t0."tax"
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL ORDER BY max(CASE WHEN +t0."tax" < '' THEN t0."tax" END) OVER (ORDER BY t0."id" ROWS BETWEEN 0 PRECEDING AND CURRENT ROW) NULLS LAST, t0."id"
LIMIT ?2
-- [1, 101]

-- window_functions: a window's filters in select mean the column
SELECT t0."tax", count(CASE WHEN CASE WHEN +t0."total" < '' THEN t0."total" END > ?1 THEN 1 END) OVER (ORDER BY t0."id" ROWS BETWEEN 0 PRECEDING AND CURRENT ROW)
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?2 AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT ?3
-- [5, 1, 101]

-- window_functions: fill days
WITH RECURSIVE qg_step_0 AS (SELECT qg_date(t0."issued_on") AS c0, count(*) AS c1
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL AND t0."issued_on" >= ?2 AND t0."issued_on" < ?3 AND qg_date(t0."issued_on") BETWEEN ?4 AND ?5
GROUP BY 1), qg_step_1 AS (SELECT t4.c0 AS c0, t4.c1 AS c1
FROM (SELECT ?6 AS c0, ?7 AS c1) AS t4
WHERE t4.c0 <= t4.c1
UNION ALL SELECT qg_add_days(t5.c0, 1) AS c0, t5.c1 AS c1
FROM qg_step_1 AS t5
WHERE t5.c0 < t5.c1) SELECT t1.c0, t1.c1
FROM (SELECT t8.c0 AS c0, coalesce(max(t8.c1), ?8) AS c1
FROM (SELECT t6.c0 AS c0, t6.c1 AS c1
FROM qg_step_0 AS t6
UNION ALL SELECT t7.c0 AS c0, NULL AS c1
FROM qg_step_1 AS t7) AS t8
GROUP BY 1) AS t1 ORDER BY t1.c0 NULLS LAST
LIMIT ?9
-- [1, "2026-02-27", "2026-03-02", "2026-02-27", "2026-03-01", "2026-02-27", "2026-03-01", 0, 101]

-- window_functions: fill for each other key
WITH RECURSIVE qg_step_0 AS MATERIALIZED (SELECT CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END AS c0, qg_start_of(qg_date(t0."issued_on"), 3) AS c1, count(*) AS c2
FROM "invoices" AS t0
WHERE t0."tenant_id" = ?1 AND t0."deleted_at" IS NULL AND t0."customer_id" <= ?2 AND CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END IS NOT NULL
GROUP BY 1, 2), qg_step_1 AS (SELECT t4.c0 AS c0, t4.c1 AS c1
FROM (SELECT (SELECT min(t2.c1) AS c0
FROM qg_step_0 AS t2) AS c0, (SELECT max(t3.c1) AS c0
FROM qg_step_0 AS t3) AS c1) AS t4
WHERE t4.c0 <= t4.c1
UNION ALL SELECT qg_add_months(t5.c0, 3) AS c0, t5.c1 AS c1
FROM qg_step_1 AS t5
WHERE t5.c0 < t5.c1) SELECT t1.c0, t1.c1, t1.c2
FROM (SELECT t10.c0 AS c0, t10.c1 AS c1, coalesce(max(t10.c2), ?3) AS c2
FROM (SELECT t6.c0 AS c0, t6.c1 AS c1, t6.c2 AS c2
FROM qg_step_0 AS t6
UNION ALL SELECT t9.c0 AS c0, t7.c0 AS c1, NULL AS c2
FROM qg_step_1 AS t7
JOIN (SELECT DISTINCT t8.c0 AS c0
FROM qg_step_0 AS t8) AS t9 ON 1 = 1) AS t10
GROUP BY 1, 2) AS t1 ORDER BY t1.c0 NULLS LAST, t1.c1 NULLS LAST
LIMIT ?4
-- [1, 2, 0, 101]

-- generated 1
SELECT qg_integer(CASE WHEN json_valid(t0."stock") THEN CASE WHEN json_type(t0."stock", ?1) = 'text' THEN t0."stock" ->> ?1 ELSE nullif(t0."stock" -> ?1, 'null') END END), t0."id", t0."price", CASE
WHEN t0."id" = 0 THEN CASE WHEN t0."id" > 0 THEN 0 WHEN t0."id" = 0 THEN 1 END WHEN (t0."id" > 0 OR t0."id" = floor(t0."id")) AND abs(t0."id" * ln(abs(nullif(t0."id", 0) * 1.0))) < 69 THEN
power(t0."id", t0."id") END, CASE WHEN t0."id" > -69 AND t0."id" < 69 THEN exp(t0."id") END, CASE WHEN +t0."price" < '' THEN t0."price" END, CASE WHEN +t0."price" < '' THEN t0."price" END, t0."id"
FROM "stored_products" AS t0
WHERE NOT ((NOT (CASE WHEN +t0."tenant_id" < '' THEN t0."tenant_id" END = ?2) OR (NOT (t0."tenant_id" IS NULL) AND typeof(t0."tenant_id") <> 'integer'))) AND t0."deleted_at" IS NULL AND t0."price"
BETWEEN ?3 AND ?4 AND CASE WHEN +t0."price" < '' THEN t0."price" END IS NOT NULL ORDER BY t0."price" DESC, t0."price" DESC, t0."id" DESC
LIMIT ?5
-- ["$.\"a b\".\"c\"", 1, -2.5, 10.5, 101]

-- generated 2
SELECT (SELECT max(coalesce(CASE WHEN t2."seen" BETWEEN -62135596800000 AND 253402300799999 THEN CAST(round(t2."seen" * 1000.0) AS INTEGER) END, qg_instant(t2."seen"))) AS c0
FROM "stored_comments" AS t0 LEFT JOIN "stored_customers" AS t1 ON t1."id" = t0."subject_id" AND CASE WHEN +t0."subject_id" < '' THEN t0."subject_id" END IS NOT NULL AND t0."subject_type" = ?1 AND
CAST(t0."subject_type" AS TEXT) COLLATE BINARY = CAST(?2 AS TEXT) COLLATE BINARY AND NOT ((NOT (CASE WHEN +t1."tenant_id" < '' THEN t1."tenant_id" END = ?3) OR (NOT (t1."tenant_id" IS NULL) AND
typeof(t1."tenant_id") <> 'integer'))) AND t1."deleted_at" IS NULL LEFT JOIN "stored_customers" AS t2 ON t2."id" = t1."referrer_id" AND CASE WHEN +t1."referrer_id" < '' THEN t1."referrer_id" END IS
NOT NULL AND NOT ((NOT (CASE WHEN +t2."tenant_id" < '' THEN t2."tenant_id" END = ?4) OR (NOT (t2."tenant_id" IS NULL) AND typeof(t2."tenant_id") <> 'integer')))
WHERE (t0."tenant_id" = ?5 OR (t0."tenant_id" IS NULL)) AND t0."deleted_at" IS NULL AND t1."id" > CASE WHEN t1."id" IS NOT NULL THEN length(qg_mask_email(CAST(t1."email" AS TEXT))) END), (SELECT
qg_instant(?6) AS c0
FROM "stored_tags" AS t3
WHERE t3."rank" <> t3."rank" AND CASE WHEN +t3."rank" < '' THEN t3."rank" END IS NOT NULL AND CASE WHEN +t3."rank" < '' THEN t3."rank" END IS NOT NULL AND t3."tenant_id" > t3."rank" AND CASE WHEN
+t3."tenant_id" < '' THEN t3."tenant_id" END IS NOT NULL AND CASE WHEN +t3."rank" < '' THEN t3."rank" END IS NOT NULL ORDER BY 1 NULLS LAST, t3."id"
LIMIT ?7)
LIMIT ?8
-- ["customer", "customer", 1, 1, 1, "2026-04-04T15:59:59.750000+00:00", 1, 101]

-- generated 3
SELECT count(DISTINCT t0."phone"), min(t1."phone"), CASE WHEN count(DISTINCT t0."phone") >= 0 THEN sqrt(count(DISTINCT t0."phone")) END
FROM "stored_customers" AS t0 LEFT JOIN "stored_customers" AS t1 ON t1."id" = t0."referrer_id" AND CASE WHEN +t0."referrer_id" < '' THEN t0."referrer_id" END IS NOT NULL AND NOT ((NOT (CASE WHEN
+t1."tenant_id" < '' THEN t1."tenant_id" END = ?1) OR (NOT (t1."tenant_id" IS NULL) AND typeof(t1."tenant_id") <> 'integer')))
WHERE NOT ((NOT (CASE WHEN +t0."tenant_id" < '' THEN t0."tenant_id" END = ?2) OR (NOT (t0."tenant_id" IS NULL) AND typeof(t0."tenant_id") <> 'integer'))) AND t0."deleted_at" IS NULL ORDER BY 2 NULLS
LAST, 1 NULLS LAST
LIMIT ?3 OFFSET ?4
-- [1, 1, 101, 2]

-- generated 4
WITH qg_step_0 AS (SELECT t0."name" AS c0, first_value(t0."id") OVER (PARTITION BY CASE WHEN +t0."tenant_id" < '' THEN t0."tenant_id" END ORDER BY t0."name" DESC NULLS LAST, t0."id") AS c1
FROM "stored_tags" AS t0) SELECT t2."priority"
FROM qg_step_0 AS t1
JOIN "stored_invoices" AS t2 ON t1.c1 = CAST(substr(qg_date(t2."issued"), 1, 4) AS INTEGER) AND t2."tenant_id" = ?1 AND NOT (EXISTS (SELECT 1
FROM "stored_lines" AS t3
WHERE t3."invoice_id" = t2."id" AND CASE WHEN +t3."invoice_id" < '' THEN t3."invoice_id" END IS NOT NULL AND (t3."quantity" < ?2 AND CASE WHEN +t3."quantity" < '' THEN t3."quantity" END IS NOT NULL OR
(NOT (t3."quantity" IS NULL) AND typeof(t3."quantity") <> 'integer')))) LEFT JOIN "stored_customers" AS t4 ON t4."id" = t2."customer_id" AND CASE WHEN +t2."customer_id" < '' THEN t2."customer_id" END
IS NOT NULL AND NOT ((NOT (CASE WHEN +t4."tenant_id" < '' THEN t4."tenant_id" END = ?3) OR (NOT (t4."tenant_id" IS NULL) AND typeof(t4."tenant_id") <> 'integer'))) AND t4."deleted_at" IS NULL
WHERE (t4."region" IS NOT NULL OR NOT (CASE WHEN +t2."tenant_id" < '' THEN t2."tenant_id" END IN (?4, ?5, ?6, ?7))) ORDER BY ((substr(qg_date_of(qg_instant(qg_date(t2."issued"))), 6, 2) + 2) / 3)
NULLS LAST, CASE WHEN +t2."tenant_id" < '' THEN t2."tenant_id" END DESC NULLS FIRST, CAST(substr(qg_date(t2."issued"), 1, 4) AS INTEGER) DESC NULLS LAST, t2."priority" DESC
LIMIT ?8
-- [1, 0, 1, 2, 1, 2, 1, 101]

-- generated 5
SELECT t2."product_id", CAST(substr(qg_date(t0."issued"), 1, 4) AS INTEGER), qg_date(t0."code"), CASE WHEN CASE WHEN CASE WHEN +t2."quantity" < '' THEN t2."quantity" END BETWEEN -1000000000 AND
1000000000 THEN CAST(CASE WHEN +t2."quantity" < '' THEN t2."quantity" END AS INTEGER) END >= 1 AND CASE WHEN ?1 BETWEEN -1000000000 AND 1000000000 THEN CAST(?1 AS INTEGER) END >= 0 THEN
substr(t0."code", CASE WHEN CASE WHEN +t2."quantity" < '' THEN t2."quantity" END BETWEEN -1000000000 AND 1000000000 THEN CAST(CASE WHEN +t2."quantity" < '' THEN t2."quantity" END AS INTEGER) END, CASE
WHEN ?1 BETWEEN -1000000000 AND 1000000000 THEN CAST(?1 AS INTEGER) END) END, min(max(CASE WHEN +t0."priority" < '' THEN t0."priority" END, CASE WHEN +t0."priority" < '' THEN t0."priority" END), ?2),
CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END, CASE WHEN +t0."tenant_id" < '' THEN t0."tenant_id" END, t0."id", t2."id"
FROM "stored_invoices" AS t0 LEFT JOIN "stored_lines" AS t2 ON t2."invoice_id" = t0."id" AND CASE WHEN +t2."invoice_id" < '' THEN t2."invoice_id" END IS NOT NULL AND NOT ((NOT (t2."invoice_id" IS
NULL) AND typeof(t2."invoice_id") <> 'integer'))
WHERE t0."tenant_id" = ?3 AND NOT (EXISTS (SELECT 1
FROM "stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND CASE WHEN +t1."invoice_id" < '' THEN t1."invoice_id" END IS NOT NULL AND (t1."quantity" < ?4 AND CASE WHEN +t1."quantity" < '' THEN t1."quantity" END IS NOT NULL OR
(NOT (t1."quantity" IS NULL) AND typeof(t1."quantity") <> 'integer')))) ORDER BY CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END NULLS LAST, CASE WHEN +t0."tenant_id" < '' THEN
t0."tenant_id" END DESC NULLS FIRST, t0."id" DESC, t2."id" DESC NULLS LAST
LIMIT ?5
-- [3, 1, 1, 0, 101]

-- generated 6
SELECT qg_avg(CASE WHEN (CASE WHEN json_valid(t2."tier") THEN CASE WHEN json_type(t2."tier", ?1) = 'text' THEN t2."tier" ->> ?1 ELSE nullif(t2."tier" -> ?1, 'null') END END >= t2."region" OR CASE WHEN
+t0."tax" < '' THEN t0."tax" END >= ?2) THEN CASE WHEN +t2."credit" < '' THEN t2."credit" END END), count(CASE WHEN +t0."margin" < '' THEN t0."margin" END), qg_avg(CASE WHEN (CASE WHEN
json_valid(t2."tier") THEN CASE WHEN json_type(t2."tier", ?3) = 'text' THEN t2."tier" ->> ?3 ELSE nullif(t2."tier" -> ?3, 'null') END END >= t2."region" OR CASE WHEN +t0."tax" < '' THEN t0."tax" END
>= ?4) THEN CASE WHEN +t2."credit" < '' THEN t2."credit" END END)
FROM "stored_invoices" AS t0 LEFT JOIN "stored_customers" AS t2 ON t2."id" = t0."customer_id" AND CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END IS NOT NULL AND NOT ((NOT (CASE WHEN
+t2."tenant_id" < '' THEN t2."tenant_id" END = ?5) OR (NOT (t2."tenant_id" IS NULL) AND typeof(t2."tenant_id") <> 'integer'))) AND t2."deleted_at" IS NULL
WHERE t0."tenant_id" = ?6 AND NOT (EXISTS (SELECT 1
FROM "stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND CASE WHEN +t1."invoice_id" < '' THEN t1."invoice_id" END IS NOT NULL AND (t1."quantity" < ?7 AND CASE WHEN +t1."quantity" < '' THEN t1."quantity" END IS NOT NULL OR
(NOT (t1."quantity" IS NULL) AND typeof(t1."quantity") <> 'integer')))) ORDER BY qg_sum(qg_position(t0."note", t0."note")) DESC NULLS LAST
LIMIT ?8
-- ["$.\"a b\".\"c\"", 0.3, "$.\"a b\".\"c\"", 0.3, 1, 1, 0, 101]

-- generated 7
SELECT t0."price", qg_subtract(t0."id", CASE WHEN t0."price" BETWEEN -1e30 AND 1e30 THEN t0."price" END), trim(t0."name"), t0."id"
FROM "stored_products" AS t0
WHERE NOT ((NOT (CASE WHEN +t0."tenant_id" < '' THEN t0."tenant_id" END = ?1) OR (NOT (t0."tenant_id" IS NULL) AND typeof(t0."tenant_id") <> 'integer'))) AND t0."deleted_at" IS NULL ORDER BY t0."id"
LIMIT ?2
-- [1, 6]

-- generated 8
SELECT t0."body", t0."tenant_id", nullif((SELECT t1."id" AS c0
FROM "stored_products" AS t1
WHERE NOT ((NOT (CASE WHEN +t1."tenant_id" < '' THEN t1."tenant_id" END = ?1) OR (NOT (t1."tenant_id" IS NULL) AND typeof(t1."tenant_id") <> 'integer'))) AND t1."deleted_at" IS NULL AND t1."name" >=
t0."subject_type" ORDER BY t1."id"
LIMIT ?2), ?3), first_value(t0."id") OVER (PARTITION BY t0."subject_type" ORDER BY t0."id", t0."id"), dense_rank() OVER (PARTITION BY CASE WHEN +t0."stars" < '' THEN t0."stars" END ORDER BY CASE WHEN
+t0."subject_id" < '' THEN t0."subject_id" END DESC NULLS LAST)
FROM "stored_comments" AS t0
WHERE (t0."tenant_id" = ?4 OR (t0."tenant_id" IS NULL)) AND t0."deleted_at" IS NULL AND t0."stars" <= ?5 AND CASE WHEN +t0."stars" < '' THEN t0."stars" END IS NOT NULL AND t0."subject_type" >
t0."subject_type" ORDER BY CASE WHEN +t0."tenant_id" < '' THEN t0."tenant_id" END NULLS LAST, t0."id"
LIMIT ?6 OFFSET ?7
-- [1, 1, 0.1, 1, 3, 101, 4]

-- generated 9
SELECT t0."referrer_id", (qg_days_between(qg_start_of(qg_date(t0."joined"), 4), qg_date(t0."joined")) + 1)
FROM "stored_customers" AS t0
WHERE NOT ((NOT (CASE WHEN +t0."tenant_id" < '' THEN t0."tenant_id" END = ?1) OR (NOT (t0."tenant_id" IS NULL) AND typeof(t0."tenant_id") <> 'integer'))) AND t0."deleted_at" IS NULL AND NOT
((coalesce(CASE WHEN +t0."credit" < '' THEN t0."credit" END, ?2) IN (?3, ?4, ?5, ?6) OR (t0."id" IN (SELECT t1."id" AS c0
FROM "stored_comments" AS t1
WHERE (t1."tenant_id" = ?7 OR (t1."tenant_id" IS NULL)) AND t1."deleted_at" IS NULL AND t1."stars" = t0."tenant_id" AND CASE WHEN +t1."stars" < '' THEN t1."stars" END IS NOT NULL AND CASE WHEN
+t0."tenant_id" < '' THEN t0."tenant_id" END IS NOT NULL
GROUP BY 1
HAVING count(*) > ?8)))) ORDER BY t0."phone" DESC NULLS FIRST, qg_integer(qg_mask_email(CAST(t0."email" AS TEXT))) NULLS LAST, qg_boolean(t0."vip") NULLS LAST, t0."id"
LIMIT ?9
-- [1, 0, 1, 19.75, 0.35, 1.05, 1, 1, 101]

-- generated 10
SELECT DISTINCT t0."name", (SELECT t1."subject_type" AS c0
FROM "stored_comments" AS t1
WHERE (t1."tenant_id" = ?1 OR (t1."tenant_id" IS NULL)) AND t1."deleted_at" IS NULL AND t1."tenant_id" > CASE WHEN CASE WHEN +t1."tenant_id" < '' THEN t1."tenant_id" END BETWEEN ?2 AND ?3 THEN t1."id"
ELSE CASE WHEN +t1."subject_id" < '' THEN t1."subject_id" END END AND CASE WHEN +t1."tenant_id" < '' THEN t1."tenant_id" END IS NOT NULL AND t1."stars" <> t1."tenant_id" AND CASE WHEN +t1."stars" < ''
THEN t1."stars" END IS NOT NULL AND CASE WHEN +t1."tenant_id" < '' THEN t1."tenant_id" END IS NOT NULL ORDER BY t1."subject_type" NULLS LAST, t1."id"
LIMIT ?4)
FROM "stored_tags" AS t0
WHERE t0."name" IN (?5, ?6, ?7)
GROUP BY t0."name" ORDER BY 1 NULLS LAST, 2 NULLS LAST
LIMIT ?8
-- [1, 1, 3, 1, "a", "ab", "zed", 101]

-- generated 11
SELECT t1.c0, t1.c1, t1.c2, qg_avg(t1.c1) OVER (PARTITION BY t1.c0)
FROM (SELECT (qg_time_of_day(coalesce(CASE WHEN t0."seen" BETWEEN -62135596800000 AND 253402300799999 THEN CAST(round(t0."seen" * 1000.0) AS INTEGER) END, qg_instant(t0."seen"))) / 60000000 % 60) AS
c0, count(coalesce(CASE WHEN +t0."credit" < '' THEN t0."credit" END, ?1)) AS c1, count(coalesce(CASE WHEN t0."seen" BETWEEN -62135596800000 AND 253402300799999 THEN CAST(round(t0."seen" * 1000.0) AS
INTEGER) END, qg_instant(t0."seen"))) AS c2
FROM "stored_customers" AS t0
WHERE NOT ((NOT (CASE WHEN +t0."tenant_id" < '' THEN t0."tenant_id" END = ?2) OR (NOT (t0."tenant_id" IS NULL) AND typeof(t0."tenant_id") <> 'integer'))) AND t0."deleted_at" IS NULL AND
length(qg_mask_email(CAST(t0."email" AS TEXT))) <= ?3 AND (NOT (CASE WHEN +t0."credit" < '' THEN t0."credit" END IN (?4, ?5, ?6, ?7)) OR length(qg_mask_email(CAST(t0."email" AS TEXT))) IN (?8, ?9,
?10, ?11))
GROUP BY 1) AS t1
WHERE t1.c2 > ?12 ORDER BY t1.c0 NULLS LAST
LIMIT ?13
-- [0, 1, 3, 0.25, -20, 19.75, 10, -1, 1, 2, 5, 2, 101]

-- generated 12
SELECT ?1, CASE WHEN json_valid(t0."tier") THEN CASE WHEN json_type(t0."tier", ?2) = 'text' THEN t0."tier" ->> ?2 ELSE nullif(t0."tier" -> ?2, 'null') END END, qg_date(t0."joined"), t0."id"
FROM "stored_customers" AS t0
WHERE NOT ((NOT (CASE WHEN +t0."tenant_id" < '' THEN t0."tenant_id" END = ?3) OR (NOT (t0."tenant_id" IS NULL) AND typeof(t0."tenant_id") <> 'integer'))) AND t0."deleted_at" IS NULL AND (t0."name" <
?4 OR CAST(substr(qg_date_of(coalesce(CASE WHEN t0."seen" BETWEEN -62135596800000 AND 253402300799999 THEN CAST(round(t0."seen" * 1000.0) AS INTEGER) END, qg_instant(t0."seen"))), 6, 2) AS INTEGER) <
(qg_days_between(qg_start_of(qg_date(t0."joined"), 4), qg_date(t0."joined")) + 1)) ORDER BY qg_date(t0."joined") NULLS LAST, t0."id"
LIMIT ?5
-- ["[REDACTED]", "$.\"a b\".\"c\"", 1, "x1", 9]

-- generated 13
SELECT t0."note", t2."region", t0."tax", qg_instant(t2."region"), qg_divide(CAST(substr(qg_date(t0."issued"), 1, 4) AS INTEGER), ?1), CASE WHEN qg_date(t0."issued") = ?2 THEN ?3 WHEN CASE WHEN
+t0."priority" < '' THEN t0."priority" END BETWEEN ?4 AND ?5 THEN t0."note" ELSE coalesce(t0."note", t0."note") END, dense_rank() OVER (ORDER BY CASE WHEN +t0."tax" < '' THEN t0."tax" END NULLS LAST)
FROM "stored_invoices" AS t0 LEFT JOIN "stored_customers" AS t2 ON t2."id" = t0."customer_id" AND CASE WHEN +t0."customer_id" < '' THEN t0."customer_id" END IS NOT NULL AND NOT ((NOT (CASE WHEN
+t2."tenant_id" < '' THEN t2."tenant_id" END = ?6) OR (NOT (t2."tenant_id" IS NULL) AND typeof(t2."tenant_id") <> 'integer'))) AND t2."deleted_at" IS NULL
WHERE t0."tenant_id" = ?7 AND NOT (EXISTS (SELECT 1
FROM "stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND CASE WHEN +t1."invoice_id" < '' THEN t1."invoice_id" END IS NOT NULL AND (t1."quantity" < ?8 AND CASE WHEN +t1."quantity" < '' THEN t1."quantity" END IS NOT NULL OR
(NOT (t1."quantity" IS NULL) AND typeof(t1."quantity") <> 'integer')))) ORDER BY t0."id"
LIMIT ?9
-- [5, "2025-12-29", "axb", 0, 1, 1, 1, 0, 1001]

-- generated 14
SELECT CASE WHEN +t0."tenant_id" < '' THEN t0."tenant_id" END, count(DISTINCT qg_subtract(CASE WHEN CASE WHEN +t0."total" < '' THEN t0."total" END BETWEEN -1e30 AND 1e30 THEN CASE WHEN +t0."total" <
'' THEN t0."total" END END, CASE WHEN CASE WHEN +t0."tax" < '' THEN t0."tax" END BETWEEN -1e30 AND 1e30 THEN CASE WHEN +t0."tax" < '' THEN t0."tax" END END)), qg_sum(CASE WHEN +t0."total" < '' THEN
t0."total" END), min(CAST(substr(qg_date(t0."issued"), 1, 4) AS INTEGER)), ?1
FROM "stored_invoices" AS t0
WHERE t0."tenant_id" = ?2 AND NOT (EXISTS (SELECT 1
FROM "stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND CASE WHEN +t1."invoice_id" < '' THEN t1."invoice_id" END IS NOT NULL AND (t1."quantity" < ?3 AND CASE WHEN +t1."quantity" < '' THEN t1."quantity" END IS NOT NULL OR
(NOT (t1."quantity" IS NULL) AND typeof(t1."quantity") <> 'integer'))))
GROUP BY t0."status", CASE WHEN +t0."tenant_id" < '' THEN t0."tenant_id" END ORDER BY min(CASE WHEN +t0."priority" < '' THEN t0."priority" END) DESC NULLS LAST, t0."status" DESC NULLS LAST, CASE WHEN
+t0."tenant_id" < '' THEN t0."tenant_id" END DESC NULLS LAST
LIMIT ?4
-- ["abc", 1, 0, 101]

-- generated 15
SELECT CAST(substr(qg_date(t0."issued"), 1, 4) AS INTEGER), t0."priority", floor(CASE WHEN qg_subtract(CASE WHEN t0."total" BETWEEN -1e30 AND 1e30 THEN t0."total" END, CASE WHEN t0."tax" BETWEEN -1e30
AND 1e30 THEN t0."tax" END) BETWEEN -1e30 AND 1e30 THEN qg_subtract(CASE WHEN t0."total" BETWEEN -1e30 AND 1e30 THEN t0."total" END, CASE WHEN t0."tax" BETWEEN -1e30 AND 1e30 THEN t0."tax" END) END),
t0."tax", qg_round(CASE WHEN t0."total" BETWEEN -1e30 AND 1e30 THEN t0."total" END, 2), t0."id"
FROM "stored_invoices" AS t0
WHERE t0."tenant_id" = ?1 AND NOT (EXISTS (SELECT 1
FROM "stored_lines" AS t1
WHERE t1."invoice_id" = t0."id" AND CASE WHEN +t1."invoice_id" < '' THEN t1."invoice_id" END IS NOT NULL AND (t1."quantity" < ?2 AND CASE WHEN +t1."quantity" < '' THEN t1."quantity" END IS NOT NULL OR
(NOT (t1."quantity" IS NULL) AND typeof(t1."quantity") <> 'integer')))) ORDER BY t0."id"
LIMIT ?3
-- [1, 0, 9]

