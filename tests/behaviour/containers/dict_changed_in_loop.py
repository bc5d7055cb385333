# A loop that replaces the keys of its own dict meets the new ones, and is stopped unless the table was rebuilt.
def rename_all(size):
    table = dict.fromkeys(range(size))
    try:
        for key in table:
            table[key + 100] = table.pop(key)
    except RuntimeError as error:
        return str(error)
    return list(table)


print(rename_all(1))  # expect: dictionary keys changed during iteration
print(rename_all(2))  # expect: dictionary keys changed during iteration
print(rename_all(4))  # expect: dictionary keys changed during iteration
print(rename_all(5))  # expect: dictionary keys changed during iteration
