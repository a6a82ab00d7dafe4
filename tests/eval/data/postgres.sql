SELECT title FROM book WHERE title LIKE 'T%s' OR title ILIKE '%ROAD%'
SELECT name FROM member WHERE name LIKE '%member%'
SELECT name FROM member WHERE email ~ '(alder|elm)@example\.(com|org)$' OR email ~* '^b'
SELECT name FROM member WHERE email ~ '^[de]_?[3-5]@' OR name !~ 'M'
SELECT title FROM book WHERE title SIMILAR TO '%(Road|Moss)'
SELECT title FROM book WHERE title ILIKE ANY (ARRAY['%tid%', 'moss'])
SELECT b.title FROM book b JOIN branch r ON b.title ILIKE '%' || left(r.town, 1) || '%'
SELECT title FROM book WHERE pages > ALL (SELECT pages FROM book WHERE genre = 'science')
SELECT title FROM book WHERE price < ANY (SELECT fine * 3 FROM loan)
SELECT title FROM book WHERE genre IS DISTINCT FROM 'novel'
SELECT DISTINCT ON (genre) genre, title FROM book ORDER BY genre, pages DESC
SELECT title FROM book ORDER BY pages DESC NULLS LAST FETCH FIRST 2 ROWS WITH TIES
SELECT genre, pages, count(*) FROM book GROUP BY ROLLUP (genre, pages)
SELECT book_id FROM loan EXCEPT ALL SELECT book_id FROM review
SELECT book_id FROM loan INTERSECT ALL SELECT book_id FROM review
SELECT b.id, b.title, count(*) FROM book b JOIN loan l ON l.book_id = b.id GROUP BY b.id
SELECT b.id, b.title, count(*) FROM book b JOIN review r ON r.book_id = b.id GROUP BY b.id
SELECT count(DISTINCT (book_id, member_id)), count(*)::float / nullif(count(fine), 0), round(avg(fine)::numeric, 1) FROM loan
SELECT stddev(pages), var_pop(pages), corr(pages, price), percentile_cont(0.25) WITHIN GROUP (ORDER BY pages) FROM book
SELECT member_id, percentile_disc(0.5) WITHIN GROUP (ORDER BY book_id), mode() WITHIN GROUP (ORDER BY fine) FROM loan GROUP BY member_id
SELECT genre, string_agg(title, '; ' ORDER BY title), bool_or(pages > 400) FROM book GROUP BY genre
SELECT member_id, string_agg(DISTINCT due::text, ', ') FROM loan GROUP BY member_id
SELECT greatest(pages, 200), least(price, 10), ceil(price), floor(price), trunc(price, 1), power(id, 2), sqrt(pages), sign(pages - 320), price::int FROM book
SELECT concat(name, '<', email), split_part(email, '@', 2), position('@' IN email), right(name, 3), lpad(id::text, 3, '0'), substring(name FROM 3 FOR 4) FROM member
SELECT pages > 300, genre IS NULL FROM book
SELECT extract(year FROM taken), extract(dow FROM taken), date_part('week', taken), extract(quarter FROM due), extract(epoch FROM taken) FROM loan
SELECT date_trunc('month', taken) AS month, count(*) FROM loan GROUP BY 1 ORDER BY 1
SELECT date_trunc('week', taken)::date, date_trunc('hour', taken), taken::date, date(taken) + 7, due - taken::date FROM loan
SELECT taken + interval '1 month 2 days', due - interval '1 year', taken + (id || ' days')::interval, due + id * interval '1 day' FROM loan
SELECT returned - taken, extract(day FROM returned - taken), extract(epoch FROM returned - taken) / 3600 FROM loan
SELECT avg(returned - taken), max(returned - taken) FROM loan WHERE returned - taken > interval '2 days'
SELECT extract(year FROM age(date '2025-02-28', born)), extract(month FROM age(date '2025-02-28', born)), extract(year FROM age(born)) FROM member
SELECT count(*) FROM loan WHERE taken BETWEEN date_trunc('month', current_date) - interval '100 years' AND now() AND due < current_date - 1
SELECT id FROM loan WHERE taken <= '2024-03-09' AND returned > due
SELECT to_char(taken, 'YYYY-MM-DD HH24:MI'), to_char(taken, 'FMDay, Mon DD'), to_char(due, 'Month'), to_char(taken, 'YYYY-"Q"Q') FROM loan
SELECT to_timestamp(posted), to_date(month_name || ' 2024', 'Month YYYY'), to_date('2021-' || stars || '-01', 'YYYY-MM-DD'), make_date(2020, stars, 2) FROM review
SELECT to_char(to_timestamp(posted)::time, 'HH24:MI'), to_timestamp(posted)::time FROM review
SELECT id, extract(hour FROM taken::time) FROM loan WHERE taken::time BETWEEN '09:00' AND '18:00:00'
SELECT town, opens_at, extract(hour FROM opens_at), to_char(opens_at, 'HH12:MI AM') FROM branch WHERE opens_at < '12:00'
SELECT n FROM generate_series(1, 10, 3) AS n
SELECT month::date, count(l.id) FROM generate_series(date '2024-01-01', date '2024-06-01', interval '1 month') AS month LEFT JOIN loan l ON date_trunc('month', l.taken) = month GROUP BY 1 ORDER BY 1
WITH days AS (SELECT generate_series(min(due), min(due) + 3, interval '1 day')::date AS day FROM loan) SELECT day FROM days
SELECT t.label, count(*) FROM (VALUES ('novel', 'N'), ('science', 'S')) AS t(genre, label) JOIN book USING (genre) GROUP BY 1
SELECT m.name, latest.taken FROM member m LEFT JOIN LATERAL (SELECT taken FROM loan WHERE member_id = m.id ORDER BY taken DESC LIMIT 1) latest ON true
SELECT m.name, t.n FROM member m, LATERAL (SELECT count(*) AS n FROM loan WHERE member_id = m.id) t
SELECT round(100.0 * count(fine) / count(*), 1) || '%', round(avg(fine), 2)::text FROM loan
SELECT b.title FROM book b JOIN branch r ON lower(b.title) LIKE lower('%' || left(r.town, 1) || '%')
SELECT date_trunc('quarter', taken)::date, to_char(date_trunc('quarter', taken), 'YYYY-MM'), count(*) FROM loan GROUP BY date_trunc('quarter', taken)
SELECT n FROM generate_series((SELECT min(id) FROM book), (SELECT max(id) FROM loan)) AS n
