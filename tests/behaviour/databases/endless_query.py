# options: --step-limit 3000000
# ending: step_limit
import sqlite3

sqlite3.connect(":memory:").execute("with recursive r(x) as (select 1 union all select x from r) select count(*) from r")
