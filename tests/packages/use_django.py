"""Django's templates: inheritance, tags, filters, escaping and errors."""

import datetime
from decimal import Decimal

import django
from django.conf import settings
from django.template import Context, Engine, TemplateSyntaxError

settings.configure(USE_I18N=False, USE_TZ=True, TIME_ZONE="Europe/Paris")
django.setup()

TEMPLATES = {
    "base": "<h1>{% block title %}Shop{% endblock %}</h1>{% block body %}{% endblock %}",
    "row": "{{ item.name|title|truncatechars:9 }}={{ item.price|floatformat:1 }}",
    "page": """{% extends "base" %}{% block title %}{{ block.super }} of {{ owner }}{% endblock %}
{% block body %}{% regroup items by kind as kinds %}{% for kind in kinds %}
{{ forloop.counter }}. {{ kind.grouper|upper }} ({{ kind.list|length }} item{{ kind.list|pluralize }}):
{% for item in kind.list %}{% include "row" %}{% cycle "," ";" %}{% endfor %}{% empty %}none{% endfor %}
{{ opened|date:"l, j F Y H:i T" }} {{ note|urlize }} {{ missing|default:"-" }} {{ owner|slugify }}{% endblock %}""",
}
engine = Engine(loaders=[("django.template.loaders.locmem.Loader", TEMPLATES)])
items = [
    {"kind": "fruit", "name": "blood orange", "price": Decimal("1.25")},
    {"kind": "fruit", "name": "fig", "price": 2},
    {"kind": "tool", "name": "saw", "price": 10.05},
]
opened = datetime.datetime(2024, 7, 14, 8, 30, tzinfo=datetime.UTC)
context = Context({"owner": "<Zoë>", "items": items, "opened": opened, "note": "see example.org/a?b=1"})
print(engine.get_template("page").render(context))
try:
    engine.from_string("{% if a %}")
except TemplateSyntaxError as error:
    print(error)
