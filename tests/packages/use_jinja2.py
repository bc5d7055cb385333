"""Jinja compiles templates to Python, and rewrites tracebacks to point into them."""

import asyncio
import traceback

import jinja2
import jinja2.sandbox

TEMPLATES = {
    "base": "<h1>{% block title %}Base{% endblock %}</h1>{% block body %}{% endblock %}",
    "page": """{% extends 'base' %}{% block title %}{{ super() }} & {{ title|title }}{% endblock %}
{% macro cell(value) %}<td>{{ '%.2f'|format(value) }}</td>{% endmacro %}
{% block body %}{% for kind, group in rows|groupby('kind') %}{{ loop.index }} {{ kind }}:
{{ cell(group|sum(attribute='size')) }} {{ group|tojson }}{% endfor %}{% endblock %}""",
    "failing": "one\n{% for x in [1, 0] %}\n{{ 1 // x }}{% endfor %}",
    "malformed": "one\n{% if %}",
}
environment = jinja2.Environment(loader=jinja2.DictLoader(TEMPLATES), autoescape=True)
rows = [{"kind": "ab"[size % 2], "size": size / 3} for size in range(5)]
print(environment.get_template("page").render(title="<a page>", rows=rows))
for name in "failing", "malformed":
    try:
        environment.get_template(name).render()
    except (ZeroDivisionError, jinja2.TemplateError) as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        print(repr(error), frame.filename, frame.lineno, frame.name)
try:
    jinja2.sandbox.SandboxedEnvironment().from_string("{{ ().__class__.__base__ }}").render()
except jinja2.TemplateError as error:
    print(repr(error))
print(asyncio.run(jinja2.Template("{% for x in range(3) %}{{ x }}{% endfor %}", enable_async=True).render_async()))
print(len(jinja2.Template("{% for x in range(50000) %}{{ x|string|center(9) }}{% endfor %}").render()))
