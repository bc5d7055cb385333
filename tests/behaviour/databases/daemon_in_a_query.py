# The program ends without waiting for the query.
# options: --time-limit 10
import sqlite3
import threading

started = threading.Event()


def count_for_ever():
    connection = sqlite3.connect(":memory:")
    connection.create_function("start", 0, started.set)
    connection.execute("with recursive r(x) as (select start() union all select x from r) select count(*) from r")


threading.Thread(target=count_for_ever, daemon=True).start()
started.wait()
print("done")

# expect: done
