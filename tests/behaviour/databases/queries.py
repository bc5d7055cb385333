# Values, parameters, rows, transactions and errors.
import sqlite3

connection = sqlite3.connect(":memory:", detect_types=sqlite3.PARSE_DECLTYPES | sqlite3.PARSE_COLNAMES)
connection.execute("create table item(id integer primary key, name text unique, data blob, size point)")
sqlite3.register_adapter(complex, lambda number: f"{number.real};{number.imag}")
sqlite3.register_converter("point", lambda text: complex(*map(float, text.split(b";"))))
print(connection.executemany("insert into item values(?, ?, ?, ?)", [(1, "é", b"", 1j), (2**62, None, b"\0", None)]).rowcount)
print(connection.in_transaction, connection.execute("select * from item").fetchall())
connection.rollback()
print(connection.execute("select count(*), :x from item", {"x": 1.5}).fetchone())

connection.row_factory = sqlite3.Row
row = connection.execute("select 1 as One, '2;3' as 'two [point]'").fetchone()
print(row.keys(), row["one"], row[-1], len(row))

try:
    with connection:
        connection.execute("insert into item(name) values('a')")
        connection.execute("insert into item(name) values('a')")
except sqlite3.IntegrityError as error:
    print(error, error.sqlite_errorname, connection.in_transaction)

for sql, parameters in ("select 1; select 2", ()), ("select ?", ()), ("select ?", ([],)), ("selec", ()):
    try:
        connection.execute(sql, parameters)
    except sqlite3.Error as error:
        print(type(error).__name__, error)

connection.execute("insert into item(id, data) values(5, zeroblob(6))")
with connection.blobopen("item", "data", 5) as blob:
    blob[::2] = b"abc"
    print(blob.read())
connection.commit()

copy = sqlite3.connect(":memory:")
copy.deserialize(connection.serialize())
copy.backup(connection)
print(copy.execute("select id from item").fetchall())
copy.close()
connection.close()

# expect: 2
# expect: True [(1, 'é', b'', 1j), (4611686018427387904, None, b'\x00', None)]
# expect: (0, 1.5)
# expect: ['One', 'two'] 1 (2+3j) 2
# expect: UNIQUE constraint failed: item.name SQLITE_CONSTRAINT_UNIQUE False
# expect: ProgrammingError You can only execute one statement at a time.
# expect: ProgrammingError Incorrect number of bindings supplied. The current statement uses 1, and there are 0 supplied.
# expect: ProgrammingError Error binding parameter 1: type 'list' is not supported
# expect: OperationalError near "selec": syntax error
# expect: b'a\x00b\x00c\x00'
# expect: [(5,)]
