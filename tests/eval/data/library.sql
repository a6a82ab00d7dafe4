CREATE TABLE branch (id INTEGER PRIMARY KEY, town VARCHAR(30) NOT NULL, opened DATE, opens_at TIME);
CREATE TABLE member (
  id INTEGER PRIMARY KEY, name VARCHAR(40) NOT NULL, email VARCHAR(60), born DATE, active BOOLEAN, floor_text VARCHAR(5),
  branch_id INTEGER, sponsor_id INTEGER,
  FOREIGN KEY (branch_id) REFERENCES branch (id), FOREIGN KEY (sponsor_id) REFERENCES member (id));
CREATE TABLE book (id INTEGER PRIMARY KEY, title VARCHAR(60) NOT NULL, genre VARCHAR(20), pages INTEGER, price DECIMAL(8,2));
CREATE TABLE loan (
  id INTEGER PRIMARY KEY, member_id INTEGER NOT NULL, book_id INTEGER NOT NULL, taken TIMESTAMP NOT NULL, due DATE,
  returned TIMESTAMP, fine DECIMAL(6,2),
  FOREIGN KEY (member_id) REFERENCES member (id), FOREIGN KEY (book_id) REFERENCES book (id));
CREATE TABLE review (book_id INTEGER, member_id INTEGER, stars INTEGER, posted BIGINT, month_name VARCHAR(10));

INSERT INTO branch VALUES (1, 'Ashby', '1998-03-31', '09:00:00'), (2, 'Brook End', '2011-11-05', '13:30:00'), (3, 'Cole', NULL, NULL);
INSERT INTO member VALUES
  (1, 'Member Alder', 'alder@example.com', '1980-02-29', TRUE, '3', 1, NULL),
  (2, 'Member Birch', 'Birch@example.org', '1995-12-31', TRUE, '12', 1, 1),
  (3, 'member cedar', NULL, '2004-07-15', FALSE, '1', 2, 1),
  (4, 'Member Damson', 'd_4@example.com', NULL, TRUE, NULL, 2, 3),
  (5, ' Member Elm ', 'elm@example.net', '1971-01-01', NULL, '7', NULL, NULL);
INSERT INTO book VALUES
  (1, 'Tides', 'science', 320, 24.50), (2, 'The Long Road', 'novel', 512, 12.00), (3, '100% Bread', 'cooking', 96, 18.25),
  (4, 'Night Trains', 'novel', 320, 9.99), (5, 'Moss', 'science', 150, NULL), (6, 'Untitled', NULL, NULL, 5.00);
INSERT INTO loan VALUES
  (1, 1, 1, '2024-01-01 10:15:00', '2024-01-15', '2024-01-10 09:00:30', 0.00),
  (2, 1, 2, '2024-01-31 18:00:00', '2024-02-14', '2024-03-02 12:00:00', 4.25),
  (3, 2, 2, '2024-03-03 00:00:00', '2024-03-17', '2024-03-17 23:59:59', 0.00),
  (4, 2, 4, '2024-03-09 14:45:10', '2024-03-23', NULL, NULL),
  (5, 3, 1, '2024-06-30 08:05:00', '2024-07-14', '2024-08-01 16:20:00', 4.25),
  (6, 1, 4, '2024-12-30 11:00:00', '2025-01-13', '2025-01-14 10:00:00', 0.50),
  (7, 5, 3, '2025-02-02 19:30:00', NULL, NULL, NULL),
  (8, 2, 1, '2025-02-20 07:00:00', '2025-03-06', '2025-02-21 07:00:00', 1.10);
INSERT INTO review VALUES
  (1, 1, 5, 1704967200, 'January'), (1, 3, 4, 1722531600, 'August'), (2, 1, 2, 1709380800, 'March'),
  (2, 2, 4, 1710720000, 'March'), (4, 1, 4, 1736850000, 'January'), (9, NULL, 1, NULL, NULL);
