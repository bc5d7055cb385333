# A limit that stops a retrying handler names it.
# options: --step-limit 3000 --recursion-limit 40
# ending: step_limit
# stderr: Handler: search (line 8) caught RecursionError and recursed again
def search():
    try:
        search()
    except RecursionError:
        search()


search()
