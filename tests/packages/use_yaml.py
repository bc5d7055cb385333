"""PyYAML falls back on its pure half."""

import yaml

DOCUMENT = """
base: &base {size: 0x10, ratio: 1.5e+3, when: 2001-12-14t21:59:43.10-05:00}
derived: {<<: *base, data: !!binary aGVsbG8=, nothing: ~, flags: [yes, off, .inf]}
text: >
  folded é
  lines
"""
data = yaml.safe_load(DOCUMENT)
print(data, yaml.safe_dump(data))
print(yaml.unsafe_load(yaml.dump([1 + 2j, (1, 2), range(3), len, frozenset([1])])))
try:
    yaml.safe_load("a: [1, 2\nb: 3")
except yaml.YAMLError as error:
    print(error)
rows = [{"id": row, "name": f"row {row}", "values": [row / 7, None]} for row in range(1000)]
print(yaml.safe_load(yaml.safe_dump(rows)) == rows)
