-- aggregates: over no rows
SELECT sum(t0.`total`), avg(t0.`total`), min(t0.`total`), max(t0.`total`), count(t0.`total`), least(count(DISTINCT t0.`total`), count(t0.`total`)), count(*), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL AND t0.`id` < CAST(? AS SIGNED)
LIMIT ?
-- [1, 0, 101]

-- aggregates: min and max keep the type
SELECT min(CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END), max(CASE WHEN month(t0.`paid_at`) > 0 AND dayofmonth(t0.`paid_at`) > 0 THEN t0.`paid_at`
END), substr(min(t0.`status`), 1, 263168), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
LIMIT ?
-- [1, 101]

-- aggregates: median interpolates
SELECT t2.c0, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0), (SELECT t.`invoice_id`
FROM `lines` AS t
WHERE 1 = 0), (SELECT t.`id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM (SELECT sum(CASE WHEN abs(t3.c1 - 1e0 - (t3.c2 - 1) * 0.5e0) < 1 THEN CAST(t3.c0 AS DOUBLE) * (1 - abs(t3.c1 - 1e0 - (t3.c2 - 1) * 0.5e0)) END) AS c0
FROM (SELECT t0.`quantity` AS c0, row_number() OVER (ORDER BY (t0.`quantity`) IS NULL, t0.`quantity`) AS c1, count(t0.`quantity`) OVER () AS c2
FROM `lines` AS t0
WHERE EXISTS (SELECT /*+ SEMIJOIN() */ 1
FROM `invoices` AS t1
WHERE t1.`deleted_at` IS NULL AND t1.`id` = t0.`invoice_id` AND t1.`tenant_id` = CAST(? AS SIGNED))) AS t3) AS t2
LIMIT ?
-- [1, 101]

-- aggregates: join_text in byte order without nulls
SELECT substr(group_concat(t0.`note` ORDER BY CAST(t0.`note` AS BINARY) SEPARATOR ', '), 1, 263168), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
LIMIT ?
-- [1, 101]

-- aggregates: a term of aggregates
SELECT CASE WHEN abs((sum(t0.`total`) + CAST(0 AS DECIMAL))) > 1e-200 THEN CAST((sum(t0.`tax`) + CAST(0 AS DECIMAL)) AS DOUBLE) / (sum(t0.`total`) + CAST(0 AS DECIMAL)) END, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
LIMIT ?
-- [1, 101]

-- aggregates: grouped by a term with a value in it
SELECT (mod(CAST(t0.`id` AS DECIMAL(65, 0)), CAST(CAST(? AS SIGNED) AS DECIMAL(65, 0))) + 0), count(*), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
GROUP BY 1 ORDER BY ((mod(CAST(t0.`id` AS DECIMAL(65, 0)), CAST(CAST(? AS SIGNED) AS DECIMAL(65, 0))) + 0)) IS NULL, 1
LIMIT ?
-- [2, 1, 2, 101]

-- aggregates: sorted by an aggregate that is not selected
SELECT t0.`status`, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
GROUP BY t0.`status` ORDER BY sum(t0.`total`) DESC, t0.`status` DESC
LIMIT ?
-- [1, 101]

-- aggregates: having not equal
SELECT t0.`customer_id`, sum(t0.`total`), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
GROUP BY t0.`customer_id`
HAVING NOT (sum(t0.`total`) = CAST(? AS SIGNED)) ORDER BY (t0.`customer_id`) IS NULL, t0.`customer_id`
LIMIT ?
-- [1, 140, 101]

-- aggregates: having between
SELECT t0.`customer_id`, sum(t0.`total`), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
GROUP BY t0.`customer_id`
HAVING sum(t0.`total`) BETWEEN CAST(? AS DECIMAL(65, 30)) AND CAST(? AS SIGNED) ORDER BY (t0.`customer_id`) IS NULL, t0.`customer_id`
LIMIT ?
-- [1, "9.5", 140, 101]

-- aggregates: having entries all hold
SELECT t0.`customer_id`, sum(t0.`total`), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
GROUP BY t0.`customer_id`
HAVING sum(t0.`total`) >= CAST(? AS SIGNED) AND sum(t0.`total`) <= CAST(? AS SIGNED) AND sum(t0.`total`) IS NOT NULL ORDER BY (t0.`customer_id`) IS NULL, t0.`customer_id`
LIMIT ?
-- [1, 140, 140, 101]

-- aggregates: having a group
SELECT t0.`customer_id`, sum(t0.`total`), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
GROUP BY t0.`customer_id`
HAVING (sum(t0.`total`) > CAST(? AS SIGNED) OR sum(t0.`total`) IS NULL) ORDER BY (t0.`customer_id`) IS NULL, t0.`customer_id`
LIMIT ?
-- [1, 200, 101]

-- aggregates: having two terms
SELECT t0.`customer_id`, sum(t0.`total`), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
GROUP BY t0.`customer_id`
HAVING min(t0.`total`) = max(t0.`total`) ORDER BY (t0.`customer_id`) IS NULL, t0.`customer_id`
LIMIT ?
-- [1, 101]

-- aggregates: having on a date
SELECT max(CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
GROUP BY t0.`customer_id`
HAVING max(CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END) < CAST(? AS DATE) ORDER BY (t0.`customer_id`) IS NULL, t0.`customer_id`
LIMIT ?
-- [1, "2026-04-30", 101]

-- aggregates: a childless parent is no child
SELECT sum(CASE WHEN t1.`invoice_id` IS NOT NULL THEN coalesce(t2.`price`, CAST(? AS SIGNED)) END), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0), (SELECT t.`invoice_id`
FROM `lines` AS t
WHERE 1 = 0), (SELECT t.`id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0 LEFT JOIN `lines` AS t1 ON t1.`invoice_id` = t0.`id` LEFT JOIN `products` AS t2 ON t2.`id` = t1.`product_id`
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
LIMIT ?
-- [1000, 1, 101]

-- aggregates: stddev and join_text beside a branch
SELECT t6.c0, substr(t6.c1, 1, 263168), t6.c2, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0), (SELECT t.`tenant_id`
FROM `tags` AS t
WHERE 1 = 0), (SELECT t.`retired`
FROM `tags` AS t
WHERE 1 = 0), (SELECT t.`invoice_id`
FROM `lines` AS t
WHERE 1 = 0), (SELECT t.`id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM (SELECT max(t5.c0) AS c0, max(t5.c1) AS c1, max(t5.c2) AS c2
FROM (SELECT stddev_samp(CAST(t0.`tax` AS DOUBLE)) AS c0, NULL AS c1, NULL AS c2
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
UNION ALL SELECT NULL AS c0, group_concat(t3.`name` ORDER BY CAST(t3.`name` AS BINARY) SEPARATOR ', ') AS c1, NULL AS c2
FROM `invoices` AS t0 LEFT JOIN `invoice_tags` AS t1 ON t1.`invoice_id` = t0.`id` AND EXISTS (SELECT 1
FROM `tags` AS t2
WHERE t2.`tenant_id` = CAST(? AS SIGNED) AND (t2.`retired` IS NULL OR t2.`retired` = CAST(? AS SIGNED)) AND t2.`id` = t1.`tag_id`) LEFT JOIN `tags` AS t3 ON t3.`id` = t1.`tag_id` AND t3.`tenant_id` =
CAST(? AS SIGNED) AND (t3.`retired` IS NULL OR t3.`retired` = CAST(? AS SIGNED))
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
UNION ALL SELECT NULL AS c0, NULL AS c1, sum(t4.`quantity`) AS c2
FROM `invoices` AS t0 LEFT JOIN `lines` AS t4 ON t4.`invoice_id` = t0.`id`
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL) AS t5) AS t6
LIMIT ?
-- [1, 1, false, 1, false, 1, 1, 101]

-- combinations: a function of a grouped term
SELECT upper(CASE WHEN t0.`total` >= CAST(? AS SIGNED) THEN concat(?) ELSE concat(?) END), count(*), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
GROUP BY CASE WHEN t0.`total` >= CAST(? AS SIGNED) THEN concat(?) ELSE concat(?) END ORDER BY (upper(CASE WHEN t0.`total` >= CAST(? AS SIGNED) THEN concat(?) ELSE concat(?) END)) IS NULL, 1, (CASE
WHEN t0.`total` >= CAST(? AS SIGNED) THEN concat(?) ELSE concat(?) END) IS NULL, CASE WHEN t0.`total` >= CAST(? AS SIGNED) THEN concat(?) ELSE concat(?) END
LIMIT ?
-- [100, "large", "small", 1, 100, "large", "small", 100, "large", "small", 100, "large", "small", 100, "large", "small", 101]

-- combinations: grouped by a constant
SELECT concat(?), count(*), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
GROUP BY 1
LIMIT ?
-- ["all", 1, 101]

-- combinations: cases of aggregates
SELECT t0.`status`, CASE WHEN count(*) > CAST(? AS SIGNED) THEN sum(t0.`total`) ELSE CAST(? AS SIGNED) END, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
GROUP BY t0.`status` ORDER BY (t0.`status`) IS NULL, t0.`status`
LIMIT ?
-- [1, 0, 1, 101]

-- combinations: a period keeps its spelling through aggregates
SELECT min((CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END - INTERVAL (dayofmonth(CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0
THEN t0.`issued_on` END) - 1) DAY)), least(count(DISTINCT (CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END - INTERVAL (dayofmonth(CASE WHEN
month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END) - 1) DAY)), count((CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END
- INTERVAL (dayofmonth(CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END) - 1) DAY))), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
LIMIT ?
-- [1, 101]

-- combinations: a window over a term with values
SELECT row_number() OVER (PARTITION BY CASE WHEN t0.`total` >= CAST(? AS SIGNED) THEN concat(?) ELSE concat(?) END ORDER BY t0.`id`), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL ORDER BY t0.`id`
LIMIT ?
-- [100, "large", "small", 1, 101]

-- combinations: a row count filtered by children counts parents
SELECT t3.c0, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0), (SELECT t.`invoice_id`
FROM `lines` AS t
WHERE 1 = 0), (SELECT t.`id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM (SELECT count(t2.c0) AS c0
FROM (SELECT max(CASE WHEN CASE WHEN t1.`quantity` >= CAST(? AS SIGNED) THEN 1 END IS NOT NULL THEN 1 END) AS c0
FROM `invoices` AS t0 LEFT JOIN `lines` AS t1 ON t1.`invoice_id` = t0.`id`
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
GROUP BY t0.`id`) AS t2) AS t3
LIMIT ?
-- [5, 1, 101]

-- combinations: a subplan on the left
SELECT t0.`id`, (SELECT t.`tenant_id`
FROM `customers` AS t
WHERE 1 = 0), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `customers` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL AND (SELECT count(*) AS c0
FROM `invoices` AS t1
WHERE t1.`tenant_id` = CAST(? AS SIGNED) AND t1.`deleted_at` IS NULL AND t1.`customer_id` = t0.`id`) BETWEEN CAST(? AS SIGNED) AND CAST(? AS SIGNED) ORDER BY t0.`id`
LIMIT ?
-- [1, 1, 1, 1, 101]

-- combinations: a subplan inside a function
SELECT DISTINCT coalesce((SELECT t1.`name` AS c0
FROM `customers` AS t1
WHERE t1.`tenant_id` = CAST(? AS SIGNED) AND t1.`deleted_at` IS NULL AND t1.`id` = t0.`customer_id`), concat(?)), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0), (SELECT t.`tenant_id`
FROM `customers` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL ORDER BY (coalesce((SELECT t1.`name` AS c0
FROM `customers` AS t1
WHERE t1.`tenant_id` = CAST(? AS SIGNED) AND t1.`deleted_at` IS NULL AND t1.`id` = t0.`customer_id`), concat(?))) IS NULL, 1
LIMIT ?
-- [1, "nobody", 1, 1, "nobody", 101]

-- combinations: a relation test in having
SELECT substr(t2.c1, 1, 263168), (SELECT t.`tenant_id`
FROM `customers` AS t
WHERE 1 = 0), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM (SELECT t0.`id` AS c0, t0.`name` AS c1
FROM `customers` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
GROUP BY t0.`id`, t0.`name`) AS t2
WHERE NOT (EXISTS (SELECT 1
FROM `invoices` AS t1
WHERE t1.`tenant_id` = CAST(? AS SIGNED) AND t1.`deleted_at` IS NULL AND t1.`customer_id` = t2.c0)) ORDER BY (t2.c0) IS NULL, t2.c0, (t2.c1) IS NULL, t2.c1
LIMIT ?
-- [1, 1, 101]

-- combinations: steps inside a subplan
WITH qg_step_0 AS (SELECT t1.`customer_id` AS c0, sum(t1.`total`) AS c1
FROM `invoices` AS t1
WHERE t1.`tenant_id` = CAST(? AS SIGNED) AND t1.`deleted_at` IS NULL
GROUP BY t1.`customer_id`) SELECT t0.`id`, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL AND t0.`total` > (SELECT avg(t2.c1) AS c0
FROM qg_step_0 AS t2) ORDER BY t0.`id`
LIMIT ?
-- [1, 1, 101]

-- combinations: a step's months make quarters
WITH qg_step_0 AS (SELECT (CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END - INTERVAL (dayofmonth(CASE WHEN month(t0.`issued_on`) > 0 AND
dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END) - 1) DAY) AS c0, sum(t0.`total`) AS c1
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
GROUP BY (CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END - INTERVAL (dayofmonth(CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0
THEN t0.`issued_on` END) - 1) DAY)) SELECT (t1.c0 - INTERVAL (dayofyear(t1.c0) - 1) DAY + INTERVAL (quarter(t1.c0) - 1) QUARTER), max(t1.c1), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM qg_step_0 AS t1
GROUP BY (t1.c0 - INTERVAL (dayofyear(t1.c0) - 1) DAY + INTERVAL (quarter(t1.c0) - 1) QUARTER) ORDER BY ((t1.c0 - INTERVAL (dayofyear(t1.c0) - 1) DAY + INTERVAL (quarter(t1.c0) - 1) QUARTER)) IS NULL,
1
LIMIT ?
-- [1, 101]

-- combinations: fill starts after an excluded period
WITH RECURSIVE qg_step_0 AS (SELECT (CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END - INTERVAL (dayofmonth(CASE WHEN month(t0.`issued_on`) > 0 AND
dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END) - 1) DAY) AS c0, count(*) AS c1
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL AND (CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END - INTERVAL (dayofmonth(CASE
WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END) - 1) DAY) > CAST(? AS DATE) AND (CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN
t0.`issued_on` END - INTERVAL (dayofmonth(CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END) - 1) DAY) < CAST(? AS DATE)
GROUP BY (CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END - INTERVAL (dayofmonth(CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0
THEN t0.`issued_on` END) - 1) DAY)), qg_step_1 AS (SELECT t4.c0 AS c0, t4.c1 AS c1
FROM (SELECT ((CAST(? AS DATE) + INTERVAL 1 MONTH) - INTERVAL (dayofmonth((CAST(? AS DATE) + INTERVAL 1 MONTH)) - 1) DAY) AS c0, (CAST(? AS DATE) - INTERVAL (dayofmonth(CAST(? AS DATE)) - 1) DAY) AS
c1 FROM DUAL) AS t4
WHERE t4.c0 <= t4.c1
UNION ALL SELECT (t5.c0 + INTERVAL 1 MONTH) AS c0, t5.c1 AS c1
FROM qg_step_1 AS t5
WHERE t5.c0 < t5.c1) SELECT t1.c0, t1.c1, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM (SELECT t8.c0 AS c0, coalesce(max(t8.c1), CAST(? AS SIGNED)) AS c1
FROM (SELECT t6.c0 AS c0, t6.c1 AS c1
FROM qg_step_0 AS t6
UNION ALL SELECT t7.c0 AS c0, NULL AS c1
FROM qg_step_1 AS t7) AS t8
GROUP BY t8.c0) AS t1 ORDER BY (t1.c0) IS NULL, t1.c0
LIMIT ?
-- [1, "2026-02-01", "2026-06-01", "2026-02-01", "2026-02-01", "2026-05-31", "2026-05-31", 0, 101]

-- combinations: a join on an inequality and a path
SELECT t0.`id`, count(*), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0), (SELECT t.`invoice_id`
FROM `lines` AS t
WHERE 1 = 0), (SELECT t.`id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `lines` AS t0 LEFT JOIN `products` AS t3 ON t3.`id` = t0.`product_id`
JOIN `products` AS t2 ON t2.`price` > t3.`price`
WHERE EXISTS (SELECT /*+ SEMIJOIN() */ 1
FROM `invoices` AS t1
WHERE t1.`deleted_at` IS NULL AND t1.`id` = t0.`invoice_id` AND t1.`tenant_id` = CAST(? AS SIGNED))
GROUP BY t0.`id` ORDER BY t0.`id`
LIMIT ?
-- [1, 101]

-- errors: counts and filtered aggregates need no new grant
SELECT count(*), sum(CASE WHEN t0.`status` = concat(?) THEN t0.`total` END), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
LIMIT ?
-- ["paid", 1, 101]

-- errors: distinct and offset need no new grant
SELECT DISTINCT t0.`status`, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL ORDER BY (t0.`status`) IS NULL, 1
LIMIT ? OFFSET ?
-- [1, 101, 2]

-- limits: pages of groups
SELECT t0.`status`, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
GROUP BY t0.`status` ORDER BY count(*) DESC, (t0.`status`) IS NULL, t0.`status`
LIMIT ?
-- [1, 4]

-- limits: keyset on an instant with nulls first
SELECT t0.`id`, CASE WHEN month(t0.`paid_at`) > 0 AND dayofmonth(t0.`paid_at`) > 0 THEN t0.`paid_at` END, t0.`id`, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL ORDER BY CASE WHEN month(t0.`paid_at`) > 0 AND dayofmonth(t0.`paid_at`) > 0 THEN t0.`paid_at` END, t0.`id`
LIMIT ?
-- [1, 3]

-- operators: not_in leaves out null
SELECT t0.`id`, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL AND NOT (t0.`total` IN (CAST(? AS SIGNED), CAST(? AS DECIMAL(65, 30)))) ORDER BY t0.`id`
LIMIT ?
-- [1, 100, "9.5", 101]

-- operators: not_like
SELECT t0.`id`, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL AND NOT ((lower(CONVERT(t0.`note` USING utf8mb4) COLLATE utf8mb4_bin) LIKE lower(?) AND
replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(replace(CONVERT(t0.`note`
USING utf8mb4) COLLATE utf8mb4_bin, char(65 USING utf8mb4), char(97 USING utf8mb4)), char(66 USING utf8mb4), char(98 USING utf8mb4)), char(67 USING utf8mb4), char(99 USING utf8mb4)), char(68 USING
utf8mb4), char(100 USING utf8mb4)), char(69 USING utf8mb4), char(101 USING utf8mb4)), char(70 USING utf8mb4), char(102 USING utf8mb4)), char(71 USING utf8mb4), char(103 USING utf8mb4)), char(72 USING
utf8mb4), char(104 USING utf8mb4)), char(73 USING utf8mb4), char(105 USING utf8mb4)), char(74 USING utf8mb4), char(106 USING utf8mb4)), char(75 USING utf8mb4), char(107 USING utf8mb4)), char(76 USING
utf8mb4), char(108 USING utf8mb4)), char(77 USING utf8mb4), char(109 USING utf8mb4)), char(78 USING utf8mb4), char(110 USING utf8mb4)), char(79 USING utf8mb4), char(111 USING utf8mb4)), char(80 USING
utf8mb4), char(112 USING utf8mb4)), char(81 USING utf8mb4), char(113 USING utf8mb4)), char(82 USING utf8mb4), char(114 USING utf8mb4)), char(83 USING utf8mb4), char(115 USING utf8mb4)), char(84 USING
utf8mb4), char(116 USING utf8mb4)), char(85 USING utf8mb4), char(117 USING utf8mb4)), char(86 USING utf8mb4), char(118 USING utf8mb4)), char(87 USING utf8mb4), char(119 USING utf8mb4)), char(88 USING
utf8mb4), char(120 USING utf8mb4)), char(89 USING utf8mb4), char(121 USING utf8mb4)), char(90 USING utf8mb4), char(122 USING utf8mb4)) LIKE ?)) ORDER BY t0.`id`
LIMIT ?
-- [1, "%order%", "%order%", 101]

-- operators: or stays inside the scope
SELECT t0.`id`, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL AND (t0.`status` = concat(?) OR t0.`total` >= CAST(? AS SIGNED)) ORDER BY t0.`id`
LIMIT ?
-- [1, "paid", 100, 101]

-- operators: not negates the conjunction
SELECT t0.`id`, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL AND NOT (t0.`status` = concat(?) AND t0.`total` >= CAST(? AS SIGNED)) ORDER BY t0.`id`
LIMIT ?
-- [1, "paid", 100, 101]

-- operators: not of not
SELECT t0.`id`, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL AND NOT (NOT (t0.`total` >= CAST(? AS SIGNED))) ORDER BY t0.`id`
LIMIT ?
-- [1, 100, 101]

-- operators: two columns leave out null
SELECT t0.`id`, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL AND t0.`total` <> t0.`tax` ORDER BY t0.`id`
LIMIT ?
-- [1, 101]

-- operators: a function beside column
SELECT t0.`id`, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL AND month(CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END) IN (CAST(? AS SIGNED),
CAST(? AS SIGNED)) ORDER BY t0.`id`
LIMIT ?
-- [1, 2, 7, 101]

-- operators: an instant after a whole day
SELECT t0.`id`, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL AND CAST(CASE WHEN month(t0.`paid_at`) > 0 AND dayofmonth(t0.`paid_at`) > 0 THEN t0.`paid_at` END AS DATE) > CASE WHEN
month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END ORDER BY t0.`id`
LIMIT ?
-- [1, 101]

-- operators: two periods
SELECT t0.`id`, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL AND (CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END - INTERVAL weekday(CASE WHEN
month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END) DAY) = (CAST(CASE WHEN month(t0.`paid_at`) > 0 AND dayofmonth(t0.`paid_at`) > 0 THEN t0.`paid_at` END AS DATE) -
INTERVAL weekday(CAST(CASE WHEN month(t0.`paid_at`) > 0 AND dayofmonth(t0.`paid_at`) > 0 THEN t0.`paid_at` END AS DATE)) DAY) ORDER BY t0.`id`
LIMIT ?
-- [1, 101]

-- operators: sort by a term
SELECT t0.`id`, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL ORDER BY (dayofmonth(CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END)) IS NULL,
dayofmonth(CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END), t0.`id`
LIMIT ?
-- [1, 101]

-- operators: constants
SELECT CAST(? AS SIGNED), CAST(? AS DECIMAL(65, 30)), concat(?), CAST(? AS SIGNED), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL ORDER BY t0.`id`
LIMIT ?
-- [1, "2.5", "it's", true, 1, 2]

-- subplans: in a grouped plan
SELECT t0.`id`, (SELECT t.`tenant_id`
FROM `customers` AS t
WHERE 1 = 0), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `customers` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL AND (t0.`id` IN (SELECT t1.`customer_id` AS c0
FROM `invoices` AS t1
WHERE t1.`tenant_id` = CAST(? AS SIGNED) AND t1.`deleted_at` IS NULL
GROUP BY t1.`customer_id`
HAVING count(*) > CAST(? AS SIGNED))) ORDER BY t0.`id`
LIMIT ?
-- [1, 1, 1, 101]

-- subplans: an inner limit is honoured
WITH qg_step_0 AS (SELECT t0.`total` AS c0
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL ORDER BY t0.`total` DESC, t0.`id` DESC
LIMIT ?) SELECT sum(t1.c0), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM qg_step_0 AS t1
LIMIT ?
-- [1, 2, 101]

-- subplans: a single row needs no on
WITH qg_step_0 AS (SELECT sum(t0.`total`) AS c0
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL) SELECT CASE WHEN abs((t2.c0 + CAST(0 AS DECIMAL))) > 1e-200 THEN CAST((t1.`total` + CAST(0 AS DECIMAL)) AS DOUBLE) / (t2.c0 +
CAST(0 AS DECIMAL)) END, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t1
JOIN qg_step_0 AS t2 ON 1 = 1
WHERE t1.`tenant_id` = CAST(? AS SIGNED) AND t1.`deleted_at` IS NULL AND t1.`status` = concat(?) ORDER BY t1.`id`
LIMIT ?
-- [1, 1, "paid", 101]

-- subplans: operators apply from left to right
SELECT t8.c0, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0), (SELECT t.`tenant_id`
FROM `customers` AS t
WHERE 1 = 0)
FROM (SELECT CASE WHEN 1 = 1 THEN t6.c0 END AS c0
FROM (SELECT t4.c0 AS c0
FROM (SELECT t2.c0 AS c0
FROM (SELECT t0.`customer_id` AS c0
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL AND t0.`status` = concat(?)) AS t2
UNION SELECT t3.c0 AS c0
FROM (SELECT t1.`id` AS c0
FROM `customers` AS t1
WHERE t1.`tenant_id` = CAST(? AS SIGNED) AND t1.`deleted_at` IS NULL AND t1.`country` = concat(?)) AS t3) AS t4) AS t6 INTERSECT SELECT CASE WHEN 1 = 1 THEN t7.c0 END AS c0
FROM (SELECT t5.`id` AS c0
FROM `customers` AS t5
WHERE t5.`tenant_id` = CAST(? AS SIGNED) AND t5.`deleted_at` IS NULL AND t5.`country` = concat(?)) AS t7) AS t8 ORDER BY (t8.c0) IS NULL, t8.c0
LIMIT ?
-- [1, "paid", 1, "US", 1, "US", 101]

-- window_functions: rank with nulls first
SELECT rank() OVER (ORDER BY t0.`total`), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL ORDER BY t0.`id`
LIMIT ?
-- [1, 101]

-- window_functions: dense_rank
SELECT dense_rank() OVER (ORDER BY t0.`total` DESC), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL ORDER BY t0.`id`
LIMIT ?
-- [1, 101]

-- window_functions: percent_rank
SELECT percent_rank() OVER (ORDER BY t0.`total` DESC), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL ORDER BY t0.`id`
LIMIT ?
-- [1, 101]

-- window_functions: ntile
SELECT ntile(4) OVER (ORDER BY t0.`id`), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL ORDER BY t0.`id`
LIMIT ?
-- [1, 101]

-- window_functions: lag
SELECT lag(t0.`total`) OVER (ORDER BY t0.`id`), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL ORDER BY t0.`id`
LIMIT ?
-- [1, 101]

-- window_functions: lead by two
SELECT lead(t0.`id`, 2) OVER (ORDER BY t0.`id`), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL ORDER BY t0.`id`
LIMIT ?
-- [1, 101]

-- window_functions: first_value
SELECT substr(first_value(t0.`status`) OVER (PARTITION BY t0.`customer_id` ORDER BY t0.`id`), 1, 263168), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL ORDER BY t0.`id`
LIMIT ?
-- [1, 101]

-- window_functions: aggregates over a partition
SELECT count(*) OVER (PARTITION BY t0.`customer_id`), min(t0.`total`) OVER (PARTITION BY t0.`customer_id`), max(t0.`total`) OVER (PARTITION BY t0.`customer_id`), avg(t0.`total`) OVER (PARTITION BY
t0.`customer_id`), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL ORDER BY t0.`id`
LIMIT ?
-- [1, 101]

-- window_functions: a window runs after having
SELECT t1.c0, sum(t1.c1) OVER (), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM (SELECT t0.`customer_id` AS c0, sum(t0.`total`) AS c1, count(*) AS c2
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL
GROUP BY t0.`customer_id`) AS t1
WHERE t1.c2 > CAST(? AS SIGNED) ORDER BY (t1.c0) IS NULL, t1.c0
LIMIT ?
-- [1, 1, 101]

-- window_functions: a window's argument in sort means the alias before the column
SELECT t0.`id`, t0.`tax`, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL ORDER BY (max(t0.`tax`) OVER (ORDER BY t0.`id` ROWS BETWEEN 0 PRECEDING AND CURRENT ROW)) IS NULL, max(t0.`tax`) OVER (ORDER BY
t0.`id` ROWS BETWEEN 0 PRECEDING AND CURRENT ROW), t0.`id`
LIMIT ?
-- [1, 101]

-- window_functions: a window's filters in select mean the column
SELECT t0.`tax`, count(CASE WHEN t0.`total` > CAST(? AS SIGNED) THEN 1 END) OVER (ORDER BY t0.`id` ROWS BETWEEN 0 PRECEDING AND CURRENT ROW), (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL ORDER BY t0.`id`
LIMIT ?
-- [5, 1, 101]

-- window_functions: fill days
WITH RECURSIVE qg_step_0 AS (SELECT CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END AS c0, count(*) AS c1
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL AND t0.`issued_on` BETWEEN CAST(? AS DATE) AND CAST(? AS DATE) AND CASE WHEN month(t0.`issued_on`) > 0 AND
dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END BETWEEN CAST(? AS DATE) AND CAST(? AS DATE)
GROUP BY CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END), qg_step_1 AS (SELECT t4.c0 AS c0, t4.c1 AS c1
FROM (SELECT CAST(? AS DATE) AS c0, CAST(? AS DATE) AS c1 FROM DUAL) AS t4
WHERE t4.c0 <= t4.c1
UNION ALL SELECT (t5.c0 + INTERVAL 1 DAY) AS c0, t5.c1 AS c1
FROM qg_step_1 AS t5
WHERE t5.c0 < t5.c1) SELECT t1.c0, t1.c1, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM (SELECT t8.c0 AS c0, coalesce(max(t8.c1), CAST(? AS SIGNED)) AS c1
FROM (SELECT t6.c0 AS c0, t6.c1 AS c1
FROM qg_step_0 AS t6
UNION ALL SELECT t7.c0 AS c0, NULL AS c1
FROM qg_step_1 AS t7) AS t8
GROUP BY t8.c0) AS t1 ORDER BY (t1.c0) IS NULL, t1.c0
LIMIT ?
-- [1, "2026-02-27", "2026-03-01", "2026-02-27", "2026-03-01", "2026-02-27", "2026-03-01", 0, 101]

-- window_functions: fill for each other key
WITH RECURSIVE qg_step_0 AS (SELECT t0.`customer_id` AS c0, (CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END - INTERVAL (dayofyear(CASE WHEN
month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END) - 1) DAY + INTERVAL (quarter(CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN
t0.`issued_on` END) - 1) QUARTER) AS c1, count(*) AS c2
FROM `invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND t0.`deleted_at` IS NULL AND t0.`customer_id` <= CAST(? AS SIGNED)
GROUP BY t0.`customer_id`, (CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END - INTERVAL (dayofyear(CASE WHEN month(t0.`issued_on`) > 0 AND
dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END) - 1) DAY + INTERVAL (quarter(CASE WHEN month(t0.`issued_on`) > 0 AND dayofmonth(t0.`issued_on`) > 0 THEN t0.`issued_on` END) - 1) QUARTER)),
qg_step_1 AS (SELECT t4.c0 AS c0, t4.c1 AS c1
FROM (SELECT (SELECT min(t2.c1) AS c0
FROM qg_step_0 AS t2) AS c0, (SELECT max(t3.c1) AS c0
FROM qg_step_0 AS t3) AS c1 FROM DUAL) AS t4
WHERE t4.c0 <= t4.c1
UNION ALL SELECT (t5.c0 + INTERVAL 3 MONTH) AS c0, t5.c1 AS c1
FROM qg_step_1 AS t5
WHERE t5.c0 < t5.c1) SELECT t1.c0, t1.c1, t1.c2, (SELECT t.`tenant_id`
FROM `invoices` AS t
WHERE 1 = 0)
FROM (SELECT t10.c0 AS c0, t10.c1 AS c1, coalesce(max(t10.c2), CAST(? AS SIGNED)) AS c2
FROM (SELECT t6.c0 AS c0, t6.c1 AS c1, t6.c2 AS c2
FROM qg_step_0 AS t6
UNION ALL SELECT t9.c0 AS c0, t7.c0 AS c1, NULL AS c2
FROM qg_step_1 AS t7
JOIN (SELECT DISTINCT t8.c0 AS c0
FROM qg_step_0 AS t8) AS t9 ON 1 = 1) AS t10
GROUP BY t10.c0, t10.c1) AS t1 ORDER BY (t1.c0) IS NULL, t1.c0, (t1.c1) IS NULL, t1.c1
LIMIT ?
-- [1, 2, 0, 101]

-- generated 1
SELECT CASE WHEN (CONVERT(CASE WHEN NOT json_valid(t0.`stock`) THEN NULL WHEN json_type(json_extract(t0.`stock`, ?)) <> _binary'NULL' THEN json_unquote(json_extract(t0.`stock`, ?)) END USING utf8mb4)
COLLATE utf8mb4_bin) REGEXP '(?s)^-?[0-9]{1,18}(?!.)' THEN CAST((CONVERT(CASE WHEN NOT json_valid(t0.`stock`) THEN NULL WHEN json_type(json_extract(t0.`stock`, ?)) <> _binary'NULL' THEN
json_unquote(json_extract(t0.`stock`, ?)) END USING utf8mb4) COLLATE utf8mb4_bin) AS SIGNED) END, t0.`id`, t0.`price`, CASE WHEN CAST(t0.`id` AS DECIMAL(65, 0)) = 0 THEN CASE WHEN CAST(t0.`id` AS
DECIMAL(65, 0)) > 0 THEN 0 WHEN CAST(t0.`id` AS DECIMAL(65, 0)) = 0 THEN 1 END WHEN (CAST(t0.`id` AS DECIMAL(65, 0)) > 0 OR CAST(t0.`id` AS DECIMAL(65, 0)) = floor(CAST(t0.`id` AS DECIMAL(65, 0))))
AND abs(CAST(t0.`id` AS DECIMAL(65, 0)) * ln(abs(nullif(CAST(t0.`id` AS DECIMAL(65, 0)), 0) * 1.0))) < 69 THEN power(CAST(t0.`id` AS DECIMAL(65, 0)), CAST(t0.`id` AS DECIMAL(65, 0))) END, CASE WHEN
CAST(t0.`id` AS DECIMAL(65, 0)) > -69 AND CAST(t0.`id` AS DECIMAL(65, 0)) < 69 THEN exp(CAST(t0.`id` AS DECIMAL(65, 0))) END, t0.`price`, t0.`price`, t0.`id`, (SELECT t.`tenant_id`
FROM `stored_products` AS t
WHERE 1 = 0)
FROM `stored_products` AS t0
WHERE NOT (NOT (t0.`tenant_id` = CAST(? AS SIGNED))) AND t0.`deleted_at` IS NULL AND t0.`price` BETWEEN CAST(? AS DECIMAL(65, 30)) AND CAST(? AS DECIMAL(65, 30)) ORDER BY t0.`price` DESC, t0.`price`
DESC, t0.`id` DESC
LIMIT ?
-- ["$.\"a b\".\"c\"", "$.\"a b\".\"c\"", "$.\"a b\".\"c\"", "$.\"a b\".\"c\"", 1, "-2.5", "10.5", 101]

-- generated 2
SELECT (SELECT max(CASE WHEN t2.`seen` BETWEEN -62135596800000 AND 253402300799999 THEN (TIMESTAMP '1970-01-01 00:00:00.000000' + INTERVAL round(t2.`seen` * 1000.0) MICROSECOND) END) AS c0
FROM `stored_comments` AS t0 LEFT JOIN `stored_customers` AS t1 ON t1.`id` = t0.`subject_id` AND t0.`subject_type` = concat(?) AND CAST(CONVERT(t0.`subject_type` USING utf8mb4) AS BINARY) =
CAST(CONVERT(concat(?) USING utf8mb4) AS BINARY) AND NOT (NOT (t1.`tenant_id` = CAST(? AS SIGNED))) AND t1.`deleted_at` IS NULL LEFT JOIN `stored_customers` AS t2 ON t2.`id` = t1.`referrer_id` AND NOT
(NOT (t2.`tenant_id` = CAST(? AS SIGNED)))
WHERE (t0.`tenant_id` = CAST(? AS SIGNED) OR (t0.`tenant_id` IS NULL)) AND t0.`deleted_at` IS NULL AND t1.`id` > CASE WHEN t1.`id` IS NOT NULL THEN char_length(CASE WHEN
char_length(substring_index(t1.`email`, '@', -1)) + 1 < char_length(t1.`email`) THEN concat(left(t1.`email`, 1), '***@', substring_index(t1.`email`, '@', -1)) WHEN t1.`email` IS NOT NULL THEN '***'
END) END), (SELECT CASE WHEN concat(?) REGEXP '(?-i)'
'(?s)^(?!0000)([0-9]{4}-((0[13578]|1[02])-(0[1-9]|[12][0-9]|3[01])|(0[469]|11)-(0[1-9]|[12][0-9]|30)|02-(0[1-9]|1[0-9]|2[0-8]))|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)([T
]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?(Z|[+-](0[0-9]|1[0-5]):[0-5][0-9])?)?(?!.)' THEN CAST(regexp_substr(concat(?), '^.{10}(.[0-9:.]+)?') AS DATETIME(6)) - INTERVAL
coalesce(time_to_sec(concat(replace(nullif(regexp_substr(concat(?), '[+-][0-9]{2}:[0-9]{2}$'), ''), '+', ''), ':00')), 0) SECOND END AS c0
FROM `stored_tags` AS t3
WHERE t3.`rank` <> t3.`rank` AND t3.`tenant_id` > t3.`rank` ORDER BY (CASE WHEN concat(?) REGEXP '(?-i)'
'(?s)^(?!0000)([0-9]{4}-((0[13578]|1[02])-(0[1-9]|[12][0-9]|3[01])|(0[469]|11)-(0[1-9]|[12][0-9]|30)|02-(0[1-9]|1[0-9]|2[0-8]))|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)([T
]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?(Z|[+-](0[0-9]|1[0-5]):[0-5][0-9])?)?(?!.)' THEN CAST(regexp_substr(concat(?), '^.{10}(.[0-9:.]+)?') AS DATETIME(6)) - INTERVAL
coalesce(time_to_sec(concat(replace(nullif(regexp_substr(concat(?), '[+-][0-9]{2}:[0-9]{2}$'), ''), '+', ''), ':00')), 0) SECOND END) IS NULL, 1, t3.`id`
LIMIT ?), (SELECT t.`tenant_id`
FROM `stored_comments` AS t
WHERE 1 = 0), (SELECT t.`tenant_id`
FROM `stored_customers` AS t
WHERE 1 = 0) FROM DUAL
LIMIT ?
-- ["customer", "customer", 1, 1, 1, "2026-04-04T15:59:59.750000+00:00", "2026-04-04T15:59:59.750000+00:00", "2026-04-04T15:59:59.750000+00:00", "2026-04-04T15:59:59.750000+00:00", "2026-04-04T15:59:59.750000+00:00", "2026-04-04T15:59:59.750000+00:00", 1, 101]

-- generated 3
SELECT least(count(DISTINCT t0.`phone`), count(t0.`phone`)), min(t1.`phone`), CASE WHEN CAST(least(count(DISTINCT t0.`phone`), count(t0.`phone`)) AS DECIMAL(65, 0)) >= 0 THEN
sqrt(CAST(least(count(DISTINCT t0.`phone`), count(t0.`phone`)) AS DECIMAL(65, 0))) END, (SELECT t.`tenant_id`
FROM `stored_customers` AS t
WHERE 1 = 0)
FROM `stored_customers` AS t0 LEFT JOIN `stored_customers` AS t1 ON t1.`id` = t0.`referrer_id` AND NOT (NOT (t1.`tenant_id` = CAST(? AS SIGNED)))
WHERE NOT (NOT (t0.`tenant_id` = CAST(? AS SIGNED))) AND t0.`deleted_at` IS NULL ORDER BY (min(t1.`phone`)) IS NULL, 2, (least(count(DISTINCT t0.`phone`), count(t0.`phone`))) IS NULL, 1
LIMIT ? OFFSET ?
-- [1, 1, 101, 2]

-- generated 4
WITH qg_step_0 AS (SELECT t0.`name` AS c0, first_value(t0.`id`) OVER (PARTITION BY t0.`tenant_id` ORDER BY t0.`name` DESC, t0.`id`) AS c1
FROM `stored_tags` AS t0) SELECT t2.`priority`, (SELECT t.`tenant_id`
FROM `stored_invoices` AS t
WHERE 1 = 0), (SELECT t.`quantity`
FROM `stored_lines` AS t
WHERE 1 = 0), (SELECT t.`id`
FROM `stored_invoices` AS t
WHERE 1 = 0), (SELECT t.`invoice_id`
FROM `stored_lines` AS t
WHERE 1 = 0), (SELECT t.`tenant_id`
FROM `stored_customers` AS t
WHERE 1 = 0)
FROM qg_step_0 AS t1
JOIN `stored_invoices` AS t2 ON t1.c1 = year(CASE WHEN month(t2.`issued`) > 0 AND dayofmonth(t2.`issued`) > 0 THEN t2.`issued` END) AND t2.`tenant_id` = CAST(? AS SIGNED) AND NOT (EXISTS (SELECT 1
FROM `stored_lines` AS t3
WHERE t3.`invoice_id` = t2.`id` AND t3.`quantity` < CAST(? AS SIGNED))) LEFT JOIN `stored_customers` AS t4 ON t4.`id` = t2.`customer_id` AND NOT (NOT (t4.`tenant_id` = CAST(? AS SIGNED))) AND
t4.`deleted_at` IS NULL
WHERE (t4.`region` IS NOT NULL OR NOT (t2.`tenant_id` IN (CAST(? AS SIGNED), CAST(? AS SIGNED), CAST(? AS SIGNED), CAST(? AS SIGNED)))) ORDER BY (quarter(CAST(CAST(CASE WHEN month(t2.`issued`) > 0 AND
dayofmonth(t2.`issued`) > 0 THEN t2.`issued` END AS DATETIME(6)) AS DATE))) IS NULL, quarter(CAST(CAST(CASE WHEN month(t2.`issued`) > 0 AND dayofmonth(t2.`issued`) > 0 THEN t2.`issued` END AS
DATETIME(6)) AS DATE)), (t2.`tenant_id`) IS NOT NULL, t2.`tenant_id` DESC, year(CASE WHEN month(t2.`issued`) > 0 AND dayofmonth(t2.`issued`) > 0 THEN t2.`issued` END) DESC, t2.`priority` DESC
LIMIT ?
-- [1, 0, 1, 2, 1, 2, 1, 101]

-- generated 5
SELECT t2.`product_id`, year(CASE WHEN month(t0.`issued`) > 0 AND dayofmonth(t0.`issued`) > 0 THEN t0.`issued` END), CASE WHEN t0.`code` REGEXP '(?-i)'
'(?s)^(?!0000)([0-9]{4}-((0[13578]|1[02])-(0[1-9]|[12][0-9]|3[01])|(0[469]|11)-(0[1-9]|[12][0-9]|30)|02-(0[1-9]|1[0-9]|2[0-8]))|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)([T
]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?(Z|[+-](0[0-9]|1[0-5]):[0-5][0-9])?)?(?!.)' THEN CAST(left(t0.`code`, 10) AS DATE) END, substr(CASE WHEN CASE WHEN t2.`quantity` BETWEEN
-1000000000 AND 1000000000 THEN CAST(t2.`quantity` AS SIGNED) END >= 1 AND CASE WHEN CAST(? AS SIGNED) BETWEEN -1000000000 AND 1000000000 THEN CAST(CAST(? AS SIGNED) AS SIGNED) END >= 0 THEN
substr(t0.`code`, CASE WHEN t2.`quantity` BETWEEN -1000000000 AND 1000000000 THEN CAST(t2.`quantity` AS SIGNED) END, CASE WHEN CAST(? AS SIGNED) BETWEEN -1000000000 AND 1000000000 THEN CAST(CAST(? AS
SIGNED) AS SIGNED) END) END, 1, 10001024), least(greatest(t0.`priority`, t0.`priority`), CAST(? AS SIGNED)), t0.`customer_id`, t0.`tenant_id`, t0.`id`, t2.`id`, (SELECT t.`tenant_id`
FROM `stored_invoices` AS t
WHERE 1 = 0), (SELECT t.`quantity`
FROM `stored_lines` AS t
WHERE 1 = 0), (SELECT t.`id`
FROM `stored_invoices` AS t
WHERE 1 = 0), (SELECT t.`invoice_id`
FROM `stored_lines` AS t
WHERE 1 = 0)
FROM `stored_invoices` AS t0 LEFT JOIN `stored_lines` AS t2 ON t2.`invoice_id` = t0.`id`
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND NOT (EXISTS (SELECT 1
FROM `stored_lines` AS t1
WHERE t1.`invoice_id` = t0.`id` AND t1.`quantity` < CAST(? AS SIGNED))) ORDER BY (t0.`customer_id`) IS NULL, t0.`customer_id`, (t0.`tenant_id`) IS NOT NULL, t0.`tenant_id` DESC, t0.`id` DESC, t2.`id`
DESC
LIMIT ?
-- [3, 3, 3, 3, 1, 1, 0, 101]

-- generated 6
SELECT avg(CASE WHEN (CAST((CONVERT(CASE WHEN NOT json_valid(t2.`tier`) THEN NULL WHEN json_type(json_extract(t2.`tier`, ?)) <> _binary'NULL' THEN json_unquote(json_extract(t2.`tier`, ?)) END USING
utf8mb4) COLLATE utf8mb4_bin) AS CHAR) >= CAST(t2.`region` AS CHAR) OR t0.`tax` >= CAST(? AS DECIMAL(65, 30))) THEN t2.`credit` END), count(t0.`margin`), avg(CASE WHEN (CAST((CONVERT(CASE WHEN NOT
json_valid(t2.`tier`) THEN NULL WHEN json_type(json_extract(t2.`tier`, ?)) <> _binary'NULL' THEN json_unquote(json_extract(t2.`tier`, ?)) END USING utf8mb4) COLLATE utf8mb4_bin) AS CHAR) >=
CAST(t2.`region` AS CHAR) OR t0.`tax` >= CAST(? AS DECIMAL(65, 30))) THEN t2.`credit` END), (SELECT t.`tenant_id`
FROM `stored_invoices` AS t
WHERE 1 = 0), (SELECT t.`quantity`
FROM `stored_lines` AS t
WHERE 1 = 0), (SELECT t.`id`
FROM `stored_invoices` AS t
WHERE 1 = 0), (SELECT t.`invoice_id`
FROM `stored_lines` AS t
WHERE 1 = 0), (SELECT t.`tenant_id`
FROM `stored_customers` AS t
WHERE 1 = 0)
FROM `stored_invoices` AS t0 LEFT JOIN `stored_customers` AS t2 ON t2.`id` = t0.`customer_id` AND NOT (NOT (t2.`tenant_id` = CAST(? AS SIGNED))) AND t2.`deleted_at` IS NULL
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND NOT (EXISTS (SELECT 1
FROM `stored_lines` AS t1
WHERE t1.`invoice_id` = t0.`id` AND t1.`quantity` < CAST(? AS SIGNED))) ORDER BY sum(locate(CONVERT(t0.`note` USING utf8mb4) COLLATE utf8mb4_bin, CONVERT(t0.`note` USING utf8mb4) COLLATE utf8mb4_bin))
DESC
LIMIT ?
-- ["$.\"a b\".\"c\"", "$.\"a b\".\"c\"", "0.3", "$.\"a b\".\"c\"", "$.\"a b\".\"c\"", "0.3", 1, 1, 0, 101]

-- generated 7
SELECT t0.`price`, (CAST(t0.`id` AS DECIMAL(65, 0)) - (t0.`price` + CAST(0 AS DECIMAL))), substr(trim(t0.`name`), 1, 10001024), t0.`id`, (SELECT t.`tenant_id`
FROM `stored_products` AS t
WHERE 1 = 0)
FROM `stored_products` AS t0
WHERE NOT (NOT (t0.`tenant_id` = CAST(? AS SIGNED))) AND t0.`deleted_at` IS NULL ORDER BY t0.`id`
LIMIT ?
-- [1, 6]

-- generated 8
SELECT t0.`body`, t0.`tenant_id`, CASE WHEN (SELECT t1.`id` AS c0
FROM `stored_products` AS t1
WHERE NOT (NOT (t1.`tenant_id` = CAST(? AS SIGNED))) AND t1.`deleted_at` IS NULL AND t1.`name` >= t0.`subject_type` ORDER BY t1.`id`
LIMIT ?) = CAST(? AS DECIMAL(65, 30)) THEN NULL ELSE (SELECT t1.`id` AS c0
FROM `stored_products` AS t1
WHERE NOT (NOT (t1.`tenant_id` = CAST(? AS SIGNED))) AND t1.`deleted_at` IS NULL AND t1.`name` >= t0.`subject_type` ORDER BY t1.`id`
LIMIT ?) END, first_value(t0.`id`) OVER (PARTITION BY t0.`subject_type` ORDER BY t0.`id`, t0.`id`), dense_rank() OVER (PARTITION BY t0.`stars` ORDER BY t0.`subject_id` DESC), (SELECT t.`tenant_id`
FROM `stored_comments` AS t
WHERE 1 = 0), (SELECT t.`tenant_id`
FROM `stored_products` AS t
WHERE 1 = 0)
FROM `stored_comments` AS t0
WHERE (t0.`tenant_id` = CAST(? AS SIGNED) OR (t0.`tenant_id` IS NULL)) AND t0.`deleted_at` IS NULL AND t0.`stars` <= CAST(? AS SIGNED) AND t0.`subject_type` > t0.`subject_type` ORDER BY
(t0.`tenant_id`) IS NULL, t0.`tenant_id`, t0.`id`
LIMIT ? OFFSET ?
-- [1, 1, "0.1", 1, 1, 1, 3, 101, 4]

-- generated 9
SELECT t0.`referrer_id`, dayofyear(CASE WHEN month(t0.`joined`) > 0 AND dayofmonth(t0.`joined`) > 0 THEN t0.`joined` END), (SELECT t.`tenant_id`
FROM `stored_customers` AS t
WHERE 1 = 0), (SELECT t.`tenant_id`
FROM `stored_comments` AS t
WHERE 1 = 0)
FROM `stored_customers` AS t0
WHERE NOT (NOT (t0.`tenant_id` = CAST(? AS SIGNED))) AND t0.`deleted_at` IS NULL AND NOT ((coalesce(t0.`credit`, CAST(? AS SIGNED)) IN (CAST(? AS SIGNED), CAST(? AS DECIMAL(65, 30)), CAST(? AS
DECIMAL(65, 30)), CAST(? AS DECIMAL(65, 30))) OR (t0.`id` IN (SELECT t1.`id` AS c0
FROM `stored_comments` AS t1
WHERE (t1.`tenant_id` = CAST(? AS SIGNED) OR (t1.`tenant_id` IS NULL)) AND t1.`deleted_at` IS NULL AND t1.`stars` = t0.`tenant_id`
GROUP BY t1.`id`
HAVING count(*) > CAST(? AS SIGNED))))) ORDER BY (t0.`phone`) IS NOT NULL, t0.`phone` DESC, (CASE WHEN CASE WHEN char_length(substring_index(t0.`email`, '@', -1)) + 1 < char_length(t0.`email`) THEN
concat(left(t0.`email`, 1), '***@', substring_index(t0.`email`, '@', -1)) WHEN t0.`email` IS NOT NULL THEN '***' END REGEXP '(?s)^-?[0-9]{1,18}(?!.)' THEN CAST(CASE WHEN
char_length(substring_index(t0.`email`, '@', -1)) + 1 < char_length(t0.`email`) THEN concat(left(t0.`email`, 1), '***@', substring_index(t0.`email`, '@', -1)) WHEN t0.`email` IS NOT NULL THEN '***'
END AS SIGNED) END) IS NULL, CASE WHEN CASE WHEN char_length(substring_index(t0.`email`, '@', -1)) + 1 < char_length(t0.`email`) THEN concat(left(t0.`email`, 1), '***@', substring_index(t0.`email`,
'@', -1)) WHEN t0.`email` IS NOT NULL THEN '***' END REGEXP '(?s)^-?[0-9]{1,18}(?!.)' THEN CAST(CASE WHEN char_length(substring_index(t0.`email`, '@', -1)) + 1 < char_length(t0.`email`) THEN
concat(left(t0.`email`, 1), '***@', substring_index(t0.`email`, '@', -1)) WHEN t0.`email` IS NOT NULL THEN '***' END AS SIGNED) END, (t0.`vip`) IS NULL, t0.`vip`, t0.`id`
LIMIT ?
-- [1, 0, 1, "19.75", "0.35", "1.05", 1, 1, 101]

-- generated 10
SELECT DISTINCT t0.`name`, (SELECT t1.`subject_type` AS c0
FROM `stored_comments` AS t1
WHERE (t1.`tenant_id` = CAST(? AS SIGNED) OR (t1.`tenant_id` IS NULL)) AND t1.`deleted_at` IS NULL AND t1.`tenant_id` > CASE WHEN t1.`tenant_id` BETWEEN CAST(? AS SIGNED) AND CAST(? AS SIGNED) THEN
t1.`id` ELSE t1.`subject_id` END AND t1.`stars` <> t1.`tenant_id` ORDER BY (t1.`subject_type`) IS NULL, t1.`subject_type`, t1.`id`
LIMIT ?), (SELECT t.`tenant_id`
FROM `stored_comments` AS t
WHERE 1 = 0)
FROM `stored_tags` AS t0
WHERE t0.`name` IN (concat(?), concat(?), concat(?))
GROUP BY t0.`name` ORDER BY (t0.`name`) IS NULL, 1, ((SELECT t1.`subject_type` AS c0
FROM `stored_comments` AS t1
WHERE (t1.`tenant_id` = CAST(? AS SIGNED) OR (t1.`tenant_id` IS NULL)) AND t1.`deleted_at` IS NULL AND t1.`tenant_id` > CASE WHEN t1.`tenant_id` BETWEEN CAST(? AS SIGNED) AND CAST(? AS SIGNED) THEN
t1.`id` ELSE t1.`subject_id` END AND t1.`stars` <> t1.`tenant_id` ORDER BY (t1.`subject_type`) IS NULL, t1.`subject_type`, t1.`id`
LIMIT ?)) IS NULL, 2
LIMIT ?
-- [1, 1, 3, 1, "a", "ab", "zed", 1, 1, 3, 1, 101]

-- generated 11
SELECT t1.c0, t1.c1, t1.c2, avg(t1.c1) OVER (PARTITION BY t1.c0), (SELECT t.`tenant_id`
FROM `stored_customers` AS t
WHERE 1 = 0)
FROM (SELECT minute(CASE WHEN t0.`seen` BETWEEN -62135596800000 AND 253402300799999 THEN (TIMESTAMP '1970-01-01 00:00:00.000000' + INTERVAL round(t0.`seen` * 1000.0) MICROSECOND) END) AS c0,
count(coalesce(t0.`credit`, CAST(? AS SIGNED))) AS c1, count(CASE WHEN t0.`seen` BETWEEN -62135596800000 AND 253402300799999 THEN (TIMESTAMP '1970-01-01 00:00:00.000000' + INTERVAL round(t0.`seen` *
1000.0) MICROSECOND) END) AS c2
FROM `stored_customers` AS t0
WHERE NOT (NOT (t0.`tenant_id` = CAST(? AS SIGNED))) AND t0.`deleted_at` IS NULL AND char_length(CASE WHEN char_length(substring_index(t0.`email`, '@', -1)) + 1 < char_length(t0.`email`) THEN
concat(left(t0.`email`, 1), '***@', substring_index(t0.`email`, '@', -1)) WHEN t0.`email` IS NOT NULL THEN '***' END) <= CAST(? AS SIGNED) AND (NOT (t0.`credit` IN (CAST(? AS DECIMAL(65, 30)), CAST(?
AS SIGNED), CAST(? AS DECIMAL(65, 30)), CAST(? AS SIGNED))) OR char_length(CASE WHEN char_length(substring_index(t0.`email`, '@', -1)) + 1 < char_length(t0.`email`) THEN concat(left(t0.`email`, 1),
'***@', substring_index(t0.`email`, '@', -1)) WHEN t0.`email` IS NOT NULL THEN '***' END) IN (CAST(? AS SIGNED), CAST(? AS SIGNED), CAST(? AS SIGNED), CAST(? AS SIGNED)))
GROUP BY minute(CASE WHEN t0.`seen` BETWEEN -62135596800000 AND 253402300799999 THEN (TIMESTAMP '1970-01-01 00:00:00.000000' + INTERVAL round(t0.`seen` * 1000.0) MICROSECOND) END)) AS t1
WHERE t1.c2 > CAST(? AS SIGNED) ORDER BY (t1.c0) IS NULL, t1.c0
LIMIT ?
-- [0, 1, 3, "0.25", -20, "19.75", 10, -1, 1, 2, 5, 2, 101]

-- generated 12
SELECT concat(?), substr((CONVERT(CASE WHEN NOT json_valid(t0.`tier`) THEN NULL WHEN json_type(json_extract(t0.`tier`, ?)) <> _binary'NULL' THEN json_unquote(json_extract(t0.`tier`, ?)) END USING
utf8mb4) COLLATE utf8mb4_bin), 1, 10001024), CASE WHEN month(t0.`joined`) > 0 AND dayofmonth(t0.`joined`) > 0 THEN t0.`joined` END, t0.`id`, (SELECT t.`tenant_id`
FROM `stored_customers` AS t
WHERE 1 = 0)
FROM `stored_customers` AS t0
WHERE NOT (NOT (t0.`tenant_id` = CAST(? AS SIGNED))) AND t0.`deleted_at` IS NULL AND (t0.`name` < concat(?) OR month(CAST(CASE WHEN t0.`seen` BETWEEN -62135596800000 AND 253402300799999 THEN
(TIMESTAMP '1970-01-01 00:00:00.000000' + INTERVAL round(t0.`seen` * 1000.0) MICROSECOND) END AS DATE)) < dayofyear(CASE WHEN month(t0.`joined`) > 0 AND dayofmonth(t0.`joined`) > 0 THEN t0.`joined`
END)) ORDER BY (CASE WHEN month(t0.`joined`) > 0 AND dayofmonth(t0.`joined`) > 0 THEN t0.`joined` END) IS NULL, CASE WHEN month(t0.`joined`) > 0 AND dayofmonth(t0.`joined`) > 0 THEN t0.`joined` END,
t0.`id`
LIMIT ?
-- ["[REDACTED]", "$.\"a b\".\"c\"", "$.\"a b\".\"c\"", 1, "x1", 9]

-- generated 13
SELECT t0.`note`, t2.`region`, t0.`tax`, CASE WHEN t2.`region` REGEXP '(?-i)'
'(?s)^(?!0000)([0-9]{4}-((0[13578]|1[02])-(0[1-9]|[12][0-9]|3[01])|(0[469]|11)-(0[1-9]|[12][0-9]|30)|02-(0[1-9]|1[0-9]|2[0-8]))|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)([T
]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?(Z|[+-](0[0-9]|1[0-5]):[0-5][0-9])?)?(?!.)' THEN CAST(regexp_substr(t2.`region`, '^.{10}(.[0-9:.]+)?') AS DATETIME(6)) - INTERVAL
coalesce(time_to_sec(concat(replace(nullif(regexp_substr(t2.`region`, '[+-][0-9]{2}:[0-9]{2}$'), ''), '+', ''), ':00')), 0) SECOND END, CASE WHEN abs(CAST(CAST(? AS SIGNED) AS DECIMAL(65, 0))) >
1e-200 THEN CAST(CAST(year(CASE WHEN month(t0.`issued`) > 0 AND dayofmonth(t0.`issued`) > 0 THEN t0.`issued` END) AS DECIMAL(65, 0)) AS DOUBLE) / CAST(CAST(? AS SIGNED) AS DECIMAL(65, 0)) END,
substr(CASE WHEN CASE WHEN month(t0.`issued`) > 0 AND dayofmonth(t0.`issued`) > 0 THEN t0.`issued` END = CAST(? AS DATE) THEN concat(?) WHEN t0.`priority` BETWEEN CAST(? AS SIGNED) AND CAST(? AS
SIGNED) THEN t0.`note` ELSE coalesce(t0.`note`, t0.`note`) END, 1, 10001024), dense_rank() OVER (ORDER BY (t0.`tax`) IS NULL, t0.`tax`), (SELECT t.`tenant_id`
FROM `stored_invoices` AS t
WHERE 1 = 0), (SELECT t.`quantity`
FROM `stored_lines` AS t
WHERE 1 = 0), (SELECT t.`id`
FROM `stored_invoices` AS t
WHERE 1 = 0), (SELECT t.`invoice_id`
FROM `stored_lines` AS t
WHERE 1 = 0), (SELECT t.`tenant_id`
FROM `stored_customers` AS t
WHERE 1 = 0)
FROM `stored_invoices` AS t0 LEFT JOIN `stored_customers` AS t2 ON t2.`id` = t0.`customer_id` AND NOT (NOT (t2.`tenant_id` = CAST(? AS SIGNED))) AND t2.`deleted_at` IS NULL
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND NOT (EXISTS (SELECT 1
FROM `stored_lines` AS t1
WHERE t1.`invoice_id` = t0.`id` AND t1.`quantity` < CAST(? AS SIGNED))) ORDER BY t0.`id`
LIMIT ?
-- [5, 5, "2025-12-29", "axb", 0, 1, 1, 1, 0, 1001]

-- generated 14
SELECT t0.`tenant_id`, least(count(DISTINCT ((t0.`total` + CAST(0 AS DECIMAL)) - (t0.`tax` + CAST(0 AS DECIMAL)))), count(((t0.`total` + CAST(0 AS DECIMAL)) - (t0.`tax` + CAST(0 AS DECIMAL))))),
sum(t0.`total`), min(year(CASE WHEN month(t0.`issued`) > 0 AND dayofmonth(t0.`issued`) > 0 THEN t0.`issued` END)), substr(concat(?), 1, 10001024), (SELECT t.`tenant_id`
FROM `stored_invoices` AS t
WHERE 1 = 0), (SELECT t.`quantity`
FROM `stored_lines` AS t
WHERE 1 = 0), (SELECT t.`id`
FROM `stored_invoices` AS t
WHERE 1 = 0), (SELECT t.`invoice_id`
FROM `stored_lines` AS t
WHERE 1 = 0)
FROM `stored_invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND NOT (EXISTS (SELECT 1
FROM `stored_lines` AS t1
WHERE t1.`invoice_id` = t0.`id` AND t1.`quantity` < CAST(? AS SIGNED)))
GROUP BY t0.`status`, t0.`tenant_id` ORDER BY min(t0.`priority`) DESC, t0.`status` DESC, t0.`tenant_id` DESC
LIMIT ?
-- ["abc", 1, 0, 101]

-- generated 15
SELECT year(CASE WHEN month(t0.`issued`) > 0 AND dayofmonth(t0.`issued`) > 0 THEN t0.`issued` END), t0.`priority`, floor((((t0.`total` + CAST(0 AS DECIMAL)) - (t0.`tax` + CAST(0 AS DECIMAL))) + CAST(0
AS DECIMAL))), t0.`tax`, round(CAST((t0.`total` + CAST(0 AS DECIMAL)) AS DECIMAL(65, 30)), 2), t0.`id`, (SELECT t.`tenant_id`
FROM `stored_invoices` AS t
WHERE 1 = 0), (SELECT t.`quantity`
FROM `stored_lines` AS t
WHERE 1 = 0), (SELECT t.`id`
FROM `stored_invoices` AS t
WHERE 1 = 0), (SELECT t.`invoice_id`
FROM `stored_lines` AS t
WHERE 1 = 0)
FROM `stored_invoices` AS t0
WHERE t0.`tenant_id` = CAST(? AS SIGNED) AND NOT (EXISTS (SELECT 1
FROM `stored_lines` AS t1
WHERE t1.`invoice_id` = t0.`id` AND t1.`quantity` < CAST(? AS SIGNED))) ORDER BY t0.`id`
LIMIT ?
-- [1, 0, 9]

