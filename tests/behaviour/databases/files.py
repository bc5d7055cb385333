# Connections to one file lock each other out, and what is dropped lets go.
import os
import sqlite3

for mode in "delete", "wal":
    first = sqlite3.connect(mode, timeout=0)
    second = sqlite3.connect(mode, timeout=0)
    first.execute(f"pragma journal_mode = {mode}")
    first.executescript("create table t(n); insert into t values(1), (2), (3)")
    first.execute("insert into t values(4)")
    print(second.execute("select count(*) from t").fetchone())
    try:
        second.execute("insert into t values(5)")
    except sqlite3.OperationalError as error:
        print(error)
    second.rollback()
    print(second.execute("select n from t").fetchone())
    first.commit()
    print(first.execute("select n from t").fetchone())
    first.execute("drop table t")
    first.close()
    second.close()
print(sorted(os.listdir()))

# expect: (3,)
# expect: database is locked
# expect: (1,)
# expect: (1,)
# expect: (3,)
# expect: database is locked
# expect: (1,)
# expect: (1,)
# expect: ['delete', 'wal']
