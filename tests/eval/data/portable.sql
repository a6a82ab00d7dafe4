SELECT * FROM book
SELECT DISTINCT genre FROM book ORDER BY genre DESC
SELECT title FROM book ORDER BY pages DESC, id LIMIT 2 OFFSET 1
SELECT title FROM book WHERE pages IS NOT NULL ORDER BY pages DESC LIMIT 2
SELECT count(*), count(genre), count(DISTINCT genre), sum(pages), avg(price), min(title), max(price) FROM book
SELECT sum(DISTINCT pages), avg(DISTINCT pages), sum(id) FROM book
SELECT genre, count(*) FROM book GROUP BY 1 HAVING sum(pages) > 400 OR count(*) = 1 ORDER BY max(price)
SELECT title FROM book WHERE NOT (genre = 'novel' OR pages BETWEEN 100 AND 200) AND id NOT IN (7, 8)
SELECT pages / 100, pages % 7, pages * 1.0 / 3, -price, abs(pages - 300), round(price / 7.0, 2) FROM book
SELECT title, CASE WHEN pages > 300 THEN 'long' WHEN pages > 100 THEN 'middling' END, CASE genre WHEN 'novel' THEN 1 ELSE 0 END FROM book
SELECT coalesce(genre, 'none'), nullif(pages, 320), upper(title) || '/' || pages, length(title), substr(title, 2, 3) FROM book
SELECT trim(name), ltrim(name), rtrim(name), replace(lower(name), 'member', 'm') FROM member
SELECT name FROM member WHERE email LIKE '%.com' AND name NOT LIKE '%son'
SELECT title FROM book WHERE title LIKE '%!%%' ESCAPE '!'
SELECT m.name, b.town FROM member m JOIN branch b ON m.branch_id = b.id
SELECT m.name, s.name FROM member m LEFT JOIN member s ON s.id = m.sponsor_id
SELECT b.title, m.name FROM book b, loan l, member m WHERE l.book_id = b.id AND l.member_id = m.id AND l.fine > 0
SELECT b.title, count(l.id), max(l.due) FROM book b LEFT JOIN loan l ON l.book_id = b.id GROUP BY b.title
SELECT b.title, count(*), sum(b.pages) FROM book b LEFT JOIN loan l ON l.book_id = b.id GROUP BY b.title
SELECT b.title, count(l.id) FROM book b LEFT JOIN loan l ON l.book_id = b.id AND l.fine > 0 GROUP BY b.title
SELECT b.genre, sum(b.price), sum(r.stars), count(*) FROM book b JOIN loan l ON l.book_id = b.id JOIN review r ON r.book_id = b.id GROUP BY b.genre
SELECT br.town, count(DISTINCT l.book_id) FROM branch br LEFT JOIN member m ON m.branch_id = br.id LEFT JOIN loan l ON l.member_id = m.id GROUP BY br.town
SELECT b.title, r.stars FROM review r RIGHT JOIN book b ON b.id = r.book_id
SELECT b.title, r.stars FROM review r FULL JOIN book b ON b.id = r.book_id
SELECT book_id, member_id, stars, fine FROM loan JOIN review USING (book_id, member_id)
SELECT count(*) FROM loan NATURAL JOIN review
SELECT a.title, b.title FROM book a JOIN book b ON a.pages = b.pages AND a.id < b.id
SELECT town, genre FROM branch CROSS JOIN (SELECT DISTINCT genre FROM book) g
SELECT count(*) FROM member m JOIN loan l ON l.member_id = m.id OR l.member_id = m.sponsor_id
SELECT title FROM book WHERE price > (SELECT avg(price) FROM book)
SELECT title FROM book b WHERE pages = (SELECT max(pages) FROM book WHERE genre = b.genre)
SELECT name, (SELECT count(*) FROM loan WHERE member_id = member.id) FROM member
SELECT name FROM member WHERE id NOT IN (SELECT member_id FROM loan)
SELECT name FROM member m WHERE EXISTS (SELECT 1 FROM loan l WHERE l.member_id = m.id AND l.returned IS NULL)
SELECT name FROM member m WHERE NOT EXISTS (SELECT * FROM review r WHERE r.member_id = m.id)
SELECT id FROM loan WHERE (book_id, member_id) IN (SELECT book_id, member_id FROM review WHERE stars > 3)
SELECT title FROM book WHERE id IN (SELECT book_id FROM loan GROUP BY book_id ORDER BY count(*) DESC LIMIT 1)
SELECT genre FROM book GROUP BY genre HAVING avg(pages) > (SELECT avg(pages) FROM book)
SELECT avg(n), max(n) FROM (SELECT member_id, count(*) AS n FROM loan GROUP BY member_id) t
SELECT (SELECT count(*) FROM loan) * 1.0 / (SELECT count(*) FROM member)
SELECT 1 + 2, 'text'
SELECT member_id FROM loan UNION SELECT member_id FROM review ORDER BY 1
SELECT book_id FROM loan UNION ALL SELECT id FROM book
SELECT book_id FROM loan INTERSECT SELECT book_id FROM review EXCEPT SELECT id FROM book WHERE genre = 'science'
SELECT count(*) FROM (SELECT id FROM book EXCEPT SELECT book_id FROM loan) t
SELECT 'books' AS what, count(*) AS n FROM book UNION ALL SELECT 'loans', count(*) FROM loan ORDER BY n DESC
WITH a AS (SELECT book_id, count(*) AS n FROM loan GROUP BY book_id), b(book_id, stars) AS (SELECT book_id, avg(stars) FROM review GROUP BY book_id) SELECT title, n, stars FROM book JOIN a ON a.book_id = id LEFT JOIN b ON b.book_id = id
WITH total AS (SELECT sum(pages) AS pages FROM book) SELECT title, 100.0 * book.pages / total.pages FROM book, total
SELECT title, rank() OVER (ORDER BY pages DESC NULLS LAST), dense_rank() OVER (PARTITION BY genre ORDER BY price), ntile(2) OVER (ORDER BY id) FROM book
SELECT id, lag(fine) OVER w, lead(id, 2, -1) OVER w, first_value(book_id) OVER w FROM loan WINDOW w AS (PARTITION BY member_id ORDER BY taken)
SELECT id, sum(pages) OVER (ORDER BY pages), avg(pages) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING), count(*) OVER () FROM book
SELECT id, percent_rank() OVER (ORDER BY pages), cume_dist() OVER (ORDER BY pages), sum(pages) OVER (ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING) FROM book
SELECT genre, sum(pages) * 1.0 / sum(sum(pages)) OVER (), rank() OVER (ORDER BY count(*) DESC) FROM book GROUP BY genre
SELECT title FROM (SELECT title, row_number() OVER (PARTITION BY genre ORDER BY pages DESC) AS place FROM book) t WHERE place = 1
SELECT member_id, count(*) FILTER (WHERE fine > 0), sum(CASE WHEN returned IS NULL THEN 1 ELSE 0 END) FROM loan GROUP BY member_id
SELECT name FROM member WHERE active
SELECT name FROM member WHERE active IS NOT TRUE
SELECT id FROM loan WHERE due BETWEEN '2024-02-01' AND '2024-03-17' OR taken >= '2025-01-01'
SELECT name FROM member WHERE CAST(floor_text AS INTEGER) > 2
SELECT CASE WHEN pages > 300 THEN 'long' ELSE 'short' END AS size, count(*) FROM book GROUP BY size ORDER BY size
SELECT count(*) FROM book HAVING count(*) > 1
SELECT title, NULL FROM book WHERE 1 = 1
