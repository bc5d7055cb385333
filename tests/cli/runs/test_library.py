"""The standard library as a whole, and those parts that import too much to be behaviour tests."""

import json
import re
import textwrap

from harness import ROOT, FathomTest

IMPORT_EVERYTHING = """
import contextlib, io, json, sys, warnings
warnings.simplefilter("ignore")
failures = {}
for name in sys.stdlib_module_names:
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            __import__(name)
    except ImportError as error:
        failures[name] = str(error)
print(json.dumps(failures))
"""


class LibraryTest(FathomTest):
    def check(self, program: str, *lines: str) -> None:
        self.assertEqual(self.output("-c", textwrap.dedent(program)).splitlines(), list(lines))

    def test_every_native_callable_takes_half_made_things(self) -> None:
        program = ROOT / "tests/behaviour/objects/half_made.py"
        self.assertEqual(self.output("--memory-limit", "1G", program, "1"), "True True")

    def test_each_module_imports_or_fails_as_documented(self) -> None:
        section = (ROOT / "docs/compatibility.md").read_text().split("## Missing modules")[1].split("\n## ")[0]
        documented = {
            name: f"No module named '{name}'; {reason}"
            for names, reason in re.findall(r"^\| (`.*`) \| (.*) \|$", section, re.MULTILINE)
            for name in re.findall(r"\w+", names)
        }
        self.assertEqual(json.loads(self.output("-c", IMPORT_EVERYTHING)), documented)

    def test_platform_names_fathom(self) -> None:
        self.check("import platform; print(platform.python_implementation())", "Fathom")

    def test_the_user(self) -> None:
        program = "import getpass, grp, os; print(getpass.getuser(), os.path.expanduser('~'), *grp.getgrgid(65534)[:1])"
        self.check(program, "nobody /tmp nogroup")

    def test_signature_of_a_plain_class(self) -> None:
        self.check("import inspect; print(inspect.signature(type('Plain', (), {})))", "()")

    def test_time_zones(self) -> None:
        program = """
            from datetime import datetime
            from zoneinfo import ZoneInfo, available_timezones
            print(datetime(2020, 7, 1, tzinfo=ZoneInfo("America/New_York")).astimezone(ZoneInfo("Asia/Kolkata")))
            print("Europe/Paris" in available_timezones())
            try:
                ZoneInfo("Mars/Olympus")
            except KeyError as error:
                print(error)
        """
        self.check(program, "2020-07-01 09:30:00+05:30", "True", "'No time zone found with key Mars/Olympus'")

    def test_local_zone(self) -> None:
        program = """
            import os, time
            for os.environ["TZ"] in "Europe/Berlin", "EST+05EDT,M3.2.0,M11.1.0", "XYZ-3", "":
                time.tzset()
                local = time.localtime(1593561600)
                print(time.strftime("%d %H %Z %z", local), time.timezone, time.mktime(local[:8] + (-1,)))
        """
        self.check(
            program,
            "01 02 CEST +0200 -3600 1593561600.0",
            "30 20 EDT -0400 18000 1593561600.0",
            "01 03 XYZ +0300 -10800 1593561600.0",
            "01 00 UTC +0000 0 1593561600.0",
        )

    def test_decimal_is_like_the_c_module(self) -> None:
        program = """
            from decimal import Decimal, getcontext
            getcontext().prec = 5000
            print(len(str(Decimal(2).sqrt() / 3)))
            try:
                Decimal("two")
            except ArithmeticError as error:
                print(error)
        """
        self.check(program, "5002", "[<class 'decimal.ConversionSyntax'>]")
