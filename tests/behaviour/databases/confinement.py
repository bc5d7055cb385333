# fathom-only: SQL reaches no file, address or setting that the program may not
import sqlite3

connection = sqlite3.connect(":memory:")
for sql in (
    "select fts3_tokenizer('simple')",
    "select load_extension('library')",
    "attach 'file:other?vfs=unix' as other",
    "attach 'file:/other?vfs=memdb' as other",
    "attach '/not-granted/other' as other",
):
    try:
        connection.execute(sql)
    except sqlite3.OperationalError as error:
        print(error)
# expect: no such function: fts3_tokenizer
# expect: not authorized
# expect: no such vfs: unix
# expect: no such vfs: memdb
# expect: unable to open database: /not-granted/other

connection.execute("pragma hard_heap_limit = 1")
print(connection.execute("pragma hard_heap_limit").fetchone())
# expect: (0,)
try:
    connection.setconfig(sqlite3.SQLITE_DBCONFIG_DEFENSIVE, False)
except sqlite3.NotSupportedError:
    print(connection.getconfig(sqlite3.SQLITE_DBCONFIG_DEFENSIVE))
# expect: True


def attempt(*arguments):
    for misuse in connection.close, lambda: connection.deserialize(b""):
        try:
            misuse()
        except sqlite3.Error as error:
            print(error)


connection.create_function("attempt", 0, attempt)
connection.execute("select attempt()")
# expect: Cannot close the database connection from within a callback function.
# expect: database is locked
connection.set_trace_callback(attempt)
connection.execute("select 1")
# expect: Cannot use the database connection from within this callback.
# expect: Cannot use the database connection from within this callback.
connection.close()
