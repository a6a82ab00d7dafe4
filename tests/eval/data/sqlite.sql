SELECT Title FROM BOOK WHERE genre = "novel"
SELECT T1.name, count(*) FROM member AS T1 JOIN loan AS T2 ON T1.id = T2.member_id GROUP BY T2.member_id
SELECT T1.title FROM book AS T1 JOIN loan AS T2 JOIN member AS T3 ON T1.id = T2.book_id AND T2.member_id = T3.id WHERE T3.name LIKE '%BIRCH%'
SELECT count(*) FROM book JOIN branch
SELECT title FROM book ORDER BY pages LIMIT 1
SELECT title FROM book WHERE pages > "300" LIMIT 1, 2
SELECT name FROM member WHERE floor_text = 12
SELECT name FROM member WHERE floor_text > 2
SELECT avg(floor_text), sum(floor_text), max(floor_text) FROM member
SELECT name FROM member WHERE floor_text IN (SELECT id FROM book)
SELECT m.name, b.title FROM member m JOIN book b ON m.floor_text = b.id
SELECT name FROM member WHERE active = 1
SELECT name FROM member WHERE born LIKE '19%'
SELECT title FROM book WHERE pages LIKE '%2%' OR title GLOB 'M*s'
SELECT DISTINCT genre FROM book WHERE id < 4 ORDER BY pages
SELECT DISTINCT member_id FROM loan GROUP BY member_id ORDER BY count(*) DESC
SELECT iif(pages > 300, 'y', 'n'), ifnull(pages, 0), max(pages, 200), instr(title, 'o'), substr(title, -3), pages > 300 FROM book
SELECT total(fine), sum(fine > 0), CAST(sum(fine) AS INTEGER), CAST(count(*) AS REAL) / 3 FROM loan
SELECT strftime('%Y-%m', taken) AS month, count(*) FROM loan GROUP BY month
SELECT date(taken, '+1 month'), date(taken, 'start of month', '-1 day'), date(taken, 'weekday 1'), strftime('%w %H:%M %j', taken) FROM loan
SELECT julianday(due) - julianday(date(taken)), time(taken) FROM loan
SELECT datetime(posted, 'unixepoch') FROM review
SELECT count(*) FROM loan WHERE taken < date('now', '-1 day')
SELECT genre, count(*) AS n FROM book WHERE pages GROUP BY genre HAVING n > 1
SELECT title FROM book WHERE price = (SELECT price FROM book WHERE title = 'Tides')
SELECT title || ': ' || price FROM book WHERE id IN (1, 3, 4)
SELECT title FROM book UNION SELECT town FROM branch WHERE opened > '2000-01-01'
SELECT title FROM book WHERE lower(title) LIKE lower('%THE%road%')
SELECT avg(month_name), sum(month_name) FROM review
SELECT count(*) FROM (SELECT * FROM loan GROUP BY member_id HAVING count(*) > 1)
SELECT count(*) FROM book ORDER BY pages DESC LIMIT 1
SELECT genre, count(*) AS n FROM book GROUP BY genre ORDER BY CASE WHEN n IS NULL THEN 1 ELSE 0 END, n DESC LIMIT 3
SELECT date(taken, '-' || ((strftime('%w', taken) + 6) % 7) || ' days') AS week, count(*) FROM loan GROUP BY week
