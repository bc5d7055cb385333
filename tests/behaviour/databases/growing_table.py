# options: --memory-limit 32M
# ending: memory_limit
import sqlite3

sqlite3.connect(":memory:").execute(
    "create table t as with recursive r(x) as (select 1 union all select x from r) select zeroblob(1000) from r"
)
