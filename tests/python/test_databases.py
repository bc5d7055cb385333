"""Wherever a run is stopped, SQLite is left sound, and the session goes on."""

from package_harness import SessionTest

SET_UP = """
import sqlite3
def spin(*arguments):
    while True: pass
connection = sqlite3.connect("/tmp/data")
connection.create_function("twice", 1, lambda n: connection.execute("select 2 * ?", (n,)).fetchone()[0])
connection.create_function("spin", 0, spin)
connection.create_collation("backward", lambda left, right: (left < right) - (left > right))
connection.executescript("create table t(n, s); create index i on t(s collate backward); pragma cache_size = 2")
"""
FILL = """
while True:
    with connection:
        connection.execute('''insert into t with recursive r(x) as (select 1 union all select x + 1 from r limit 10)
                              select twice(x), hex(randomblob(200)) from r''')
"""
CHECK = "connection.execute('select count(*) % 10, (select * from pragma_integrity_check) from t').fetchone()"


class Stops(SessionTest):
    def test_statements_are_whole_or_undone(self) -> None:
        self.value_of(SET_UP)
        for steps in range(3000, 60000, 1371):
            self.assertEqual(self.session.run(FILL, step_limit=steps).status, "step_limit")
            self.assertEqual(self.value_of(CHECK), (0, "ok"))

    def test_a_stop_in_another_thread(self) -> None:
        self.value_of(SET_UP.replace('"/tmp/data"', '"/tmp/data", check_same_thread=False'))
        self.value_of("from threading import Thread")
        code = "Thread(target=connection.execute, args=['insert into t(n) select spin()']).start(); spin()"
        self.assertEqual(self.session.run(code, time_limit=0.2).status, "time_limit")
        self.assertEqual(self.value_of(CHECK), (0, "ok"))

    def test_a_function_that_is_cut_loses_only_its_connection(self) -> None:
        self.value_of(SET_UP + "connection.execute('insert into t(n) values(1)'); None")
        code = "connection.execute('select instr(?, ?)', ('a' * 4000000, 'a' * 2000000 + 'b'))"
        self.assertEqual(self.session.run(code, time_limit=0.2).status, "time_limit")
        self.assertIn("closed database", self.exception_of(CHECK))
        self.assertEqual(self.value_of("sqlite3.connect('/tmp/data').execute('select * from t').fetchall()"), [])
