-- A tour of SQLite, on a database file, for the shell of two builds to answer alike.
.headers on
PRAGMA foreign_keys = ON;
PRAGMA cache_size = 10;

CREATE TABLE maker(id INTEGER PRIMARY KEY, name TEXT UNIQUE COLLATE NOCASE, founded TEXT);
CREATE TABLE part(
    id INTEGER PRIMARY KEY,
    maker INTEGER REFERENCES maker ON DELETE CASCADE,
    code TEXT NOT NULL,
    price REAL CHECK (price >= 0),
    stock INTEGER,
    worth AS (round(price * stock, 2))
);
CREATE TABLE log(what TEXT PRIMARY KEY, times INTEGER) WITHOUT ROWID;
CREATE INDEX part_by_code ON part(lower(code), stock DESC) WHERE stock > 0;
CREATE TRIGGER count_removals AFTER DELETE ON part BEGIN
    INSERT INTO log VALUES ('maker ' || old.maker, 1) ON CONFLICT DO UPDATE SET times = times + 1;
END;
CREATE VIEW catalogue AS SELECT name, part.* FROM part JOIN maker ON maker.id = part.maker;

INSERT INTO maker(name, founded) VALUES
    ('Acme', '1949-09-17'), ('bolt & nut', '2000-02-29'), ('Çelik', '1970-01-01'), ('dynamo', NULL), ('Empty', '2038-01-19');
WITH RECURSIVE draw(n, state) AS (
    VALUES (1, 12345) UNION ALL SELECT n + 1, (state * 1103515245 + 12345) % 2147483648 FROM draw WHERE n < 5000
)
INSERT INTO part SELECT n, state / 256 % 4 + 1, printf('%c%05X', char(65 + state % 26), state >> 11), state % 100000 / 100.0,
    nullif(state / 7 % 50, 13) FROM draw;

.print Aggregates, joins and windows
.mode box
SELECT name, count(part.id), sum(stock), avg(price), min(code), max(worth) FROM maker LEFT JOIN part ON maker.id = maker
    GROUP BY name ORDER BY name DESC;
SELECT code, rank() OVER by_price AS rank, lag(price) OVER by_price AS dearer,
    sum(stock) OVER (by_price ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING) AS nearby
    FROM catalogue WINDOW by_price AS (PARTITION BY name ORDER BY price DESC, id) ORDER BY rank, code LIMIT 12;
.mode list
SELECT count(*) FROM part AS a WHERE EXISTS (SELECT 1 FROM part AS b WHERE b.price = a.price AND b.id <> a.id);
SELECT stock FROM part WHERE code GLOB '[A-C]*F' INTERSECT SELECT stock FROM part WHERE code LIKE 'e%0_' ORDER BY 1 NULLS LAST;
ANALYZE;
EXPLAIN QUERY PLAN SELECT * FROM catalogue WHERE lower(code) > 'x' AND stock > 0;

.print Numbers
SELECT 9223372036854775807 + 1, -9223372036854775807 - 1, 4611686018427387904 * 2, -7 / 2, -7 % 3, 1 << 63, -8 >> 1, 1 / 0;
SELECT 0.1 + 0.2, 1e308 * 10, 4.9e-324, 1.0 / 3, round(2.5), round(-1234.5678, 2), CAST(1e19 AS INTEGER), CAST('12.5e1x' AS REAL);
SELECT 9007199254740993 > 9007199254740992.0, printf('%,d %10.3f %e %g %!.20g', 1234567890, 3.14159, 6.02e23, 1e-5, 0.1);

.print Text, dates and JSON
SELECT upper('straße'), length('Çelik'), substr('αβγδ', -3, 2), hex('é'), instr('haystack', 'st'), replace('a.b.c', '.', '::'),
    trim('xxhixx', 'x'), quote(x'00ff'), unicode('€'), typeof(zeroblob(2));
SELECT founded, julianday(founded), date(founded, '+1 year', 'weekday 0'), strftime('%j %W %s', founded) FROM maker;
SELECT json_group_object(name, json_array(id, founded)) FROM maker;
SELECT fullkey, type, atom FROM json_tree(json_patch('{"a":[1,2.5,{"b":null}],"c":"\u00e9"}', '{"c":null,"d":true}'));
SELECT hex(sha3_query('SELECT * FROM catalogue ORDER BY id'));

.print Transactions
BEGIN;
UPDATE part SET price = price * 1.1, code = code || hex(zeroblob(id % 3000)) WHERE id % 7 = 0;
SAVEPOINT before_removal;
DELETE FROM maker WHERE name = 'ACME';
SELECT * FROM log;
ROLLBACK TO before_removal;
DELETE FROM maker WHERE id = 2 RETURNING name;
COMMIT;
ALTER TABLE part RENAME COLUMN stock TO on_hand;
VACUUM;
.open test.db
PRAGMA integrity_check;
.mode csv
SELECT count(*), total(price), sum(length(code)), sum(on_hand) FROM part;
.mode json
SELECT * FROM log;
.dump maker
.schema part
.sha3sum
