# expect: time_limit
# Short documents whose entities multiply, with no handler to run.
import pyexpat

entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(30))
while True:
    try:
        pyexpat.ParserCreate().Parse(f'<!DOCTYPE a [<!ENTITY e0 "">{entities}]><a>&e30;</a>')
    except pyexpat.ExpatError:
        pass
