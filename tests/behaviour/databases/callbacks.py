# Python that SQL calls, which may query again.
import sqlite3

connection = sqlite3.connect(":memory:")


class Total:
    def __init__(self):
        self.total = 0

    def step(self, number):
        self.total += number

    def inverse(self, number):
        self.total -= number

    def value(self):
        return self.total

    finalize = value


connection.create_function("depth", 1, lambda n: n and connection.execute("select depth(?)", (n - 1,)).fetchone()[0] + 1)
connection.create_function("fail", 0, lambda: 1 / 0)
connection.create_window_function("running", 1, Total)
connection.create_collation("backward", lambda left, right: (left < right) - (left > right))
connection.executescript("create table t(n, s); insert into t values(1, 'a'), (2, 'b'), (3, 'c')")
print(connection.execute("select depth(20), running(n) from t").fetchone())
print(connection.execute("select running(n) over (order by n rows 1 preceding) from t").fetchall())
print(connection.execute("select s from t order by s collate backward").fetchall())

connection.set_trace_callback(print)
connection.execute("select ?", ("x",))
connection.set_trace_callback(None)
connection.set_authorizer(lambda action, table, column, *rest: sqlite3.SQLITE_IGNORE if column == "s" else sqlite3.SQLITE_OK)
print(connection.execute("select * from t").fetchone())
connection.set_progress_handler(lambda: True, 1000)
for sql in "select fail()", "with recursive r(x) as (select 1 union all select x from r) select count(*) from r":
    try:
        connection.execute(sql)
    except sqlite3.OperationalError as error:
        print(error)
connection.close()

# expect: (20, 6)
# expect: [(1,), (3,), (5,)]
# expect: [('c',), ('b',), ('a',)]
# expect: select 'x'
# expect: (1, None)
# expect: user-defined function raised exception
# expect: interrupted
