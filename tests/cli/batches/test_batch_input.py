"""The files that a batch reads, well formed and not, and the fields of a job."""

import gzip
import json

from batch_harness import BatchTest, to_lines

GOOD = {"code": "print('good')"}


class FormatTest(BatchTest):
    def test_forms_of_one_file(self) -> None:
        plain = to_lines({"id": number, "code": f"print({number})"} for number in range(3))
        forms = {
            "CRLF": plain.replace(b"\n", b"\r\n"),
            "BOM": b"\xef\xbb\xbf" + plain,
            "blank lines": b"\n" + plain.replace(b"\n", b"\n \r\n"),
            "no last newline": plain[:-1],
            "gzip": gzip.compress(plain),
            "joined gzip": gzip.compress(plain[:20]) + gzip.compress(plain[20:]),
        }
        for name, form in forms.items():
            with self.subTest(name):
                found = [(result["id"], result["stdout"]) for result in self.batch(form)]
                self.assertEqual(found, [(0, "0\n"), (1, "1\n"), (2, "2\n")])

    def test_lone_carriage_returns_are_named(self) -> None:
        (result,) = self.batch(to_lines([GOOD, GOOD]).replace(b"\n", b"\r"))
        self.assertEqual(
            result["detail"],
            "Line 1: a lone carriage return follows the JSON at byte 26; lines must end with LF or CRLF.",
        )

    def test_no_jobs(self) -> None:
        self.assertEqual(self.batch(b""), [])

    def test_unreadable_files(self) -> None:
        self.assert_refused("can't open", "batch", "absent.jsonl")
        self.assert_refused("UTF-16", "batch", self.write("wide", json.dumps(GOOD).encode("utf-16")))
        self.assert_refused("cut short", "batch", self.write("cut", gzip.compress(to_lines([GOOD] * 3))[:-9]))
        self.assert_refused("unknown option", "batch", "--resme")

    def test_id_and_meta_come_back_as_given(self) -> None:
        job = {
            "id": 10**30,
            "meta": {"text": "\ud800 é", "list": [None, 0.1]},
            "code": "",
            "stdin": None,
            "tests": None,
        }
        (result,) = self.batch([job | {"source": "x"}])
        self.assertEqual((result["id"], result["meta"], result["status"]), (job["id"], job["meta"], "ok"))
        self.assertNotIn("passed", result)
        self.assertIn("ignored keys: source (1)", self.summary)

    def test_output_that_is_not_text(self) -> None:
        result = self.job("import os; os.write(1, b'a\\xff\\0\\xe2\\x80\\xa8')", expected_stdout="a\udcff\0\u2028")
        self.assertEqual((result["stdout"], result["passed"]), ("a\ufffd\0\u2028", True))

    def test_invalid_jobs_cost_only_themselves(self) -> None:
        lines = {
            b'{"code": "1"': "not JSON",
            b'{"code": "\\u12"}': "not JSON",
            b'{"code": "1"} 2': "not JSON",
            b'{"code": "\xff"}': "not UTF-8",
            b"[" * 900: "less nesting",
            b"[]": "must be an object",
            b"{}": "'code' is missing",
            b'{"code": 1}': "'code' must be a string, not a number",
            b'{"code": "", "limits": {"tme": 1}}': "'limits.tme' is unknown",
            b'{"code": "", "limits": {"time": -1}}': "'limits.time' needs",
            b'{"code": "", "compare": {"mode": "line"}}': "'compare.mode'",
            b'{"code": "", "profile": "cpython2"}': "'profile'",
            b'{"code": "", "files": {"../a": ""}}': "leaves the job's folder",
            b'{"code": "", "fetch_files": ["/a"]}': "leaves the job's folder",
            b'{"code": "", "files": {"a": {"base64": "*"}}}': "not base64",
            b'{"code": "", "tests": []}': "is empty",
            b'{"code": "", "tests": [{"output": "1"}]}': "'tests[0].output' is unknown",
            b'{"code": "", "tests": [{"expected": 1}]}': "'tests[0].call' is missing",
            b'{"code": "", "tests": [{"call": "f", "expected_literal": "f()"}]}': "'tests[0].expected_literal'",
            b'{"code": "", "checker": "def check("}': "'checker' must define",
            b'{"code": "%s"}' % (b" " * 1024): "longer than 1024 bytes",
        }
        *results, last = self.batch(b"\n" + b"\n".join(lines) + b"\n" + to_lines([GOOD]), "--line-limit", "1K")
        for number, (result, cause) in enumerate(zip(results, lines.values(), strict=True), 2):
            with self.subTest(cause):
                self.assertEqual((result["status"], result["line"]), ("invalid_job", number))
                self.assertIn(cause, result["detail"])
        self.assertEqual(last["stdout"], "good\n")


class FieldTest(BatchTest):
    def test_each_limit(self) -> None:
        cases = [
            ("while True: pass", {"time": 0.02}, "time_limit"),
            ("while True: pass", {"steps": 1e4}, "step_limit"),
            ("a = []\nwhile True: a.append(bytes(9999))", {"memory": "40M"}, "memory_limit"),
            ("a = []\nwhile True: a.append(bytes(9999))", {"memory": 4 << 20}, "memory_limit"),
            ("print(1)", {"memory": "8G"}, "ok"),
            ("while True: print(1)", {"output": 100}, "output_limit"),
            ("def f(n): n and f(n - 1)\nf(5000)", {}, "exception"),
            ("def f(n): n and f(n - 1)\nf(5000)", {"recursion": "none"}, "ok"),
            ("str(10 ** 5000)", {}, "exception"),
            ("str(10 ** 5000)", {"int_digits": 0}, "ok"),
        ]
        results = self.batch({"code": code, "limits": limits} for code, limits, _ in cases)
        self.assertEqual([result["status"] for result in results], [status for *_, status in cases])

    def test_prelude_shifts_no_lines(self) -> None:
        jobs = [{"code": "print(a)\n1 / 0"}, {"code": "print(a)", "prelude": "a = 2"}]
        first, second = self.batch(jobs, "--prelude", self.write("prelude.py", "\n\na = 1\n"))
        self.assertEqual((first["stdout"], first["exception"]["line"], second["stdout"]), ("1\n", 2, "2\n"))

    def test_files(self) -> None:
        result = self.job(
            "import string; open('out', 'wb').write(open('a/b', 'rb').read() * string.TIMES)",
            files={"a/b": {"base64": "/w=="}, "string.py": "TIMES = 3"},
            fetch_files=["out", "absent", "string.py"],
        )
        self.assertEqual(result["files"], {"out": {"base64": "////"}, "absent": None, "string.py": "TIMES = 3"})

    def test_large_input_and_output(self) -> None:
        text = "0123456789\n" * 100_000
        code = "import os; os.write(1, os.read(0, os.fstat(0).st_size))"
        self.assertEqual(self.job(code, stdin=text)["stdout"], text)

    def test_profile(self) -> None:
        code = "import sys\nsys.setrecursionlimit(10**6)\ndef f(n): n and f(n - 1)\nf(500_000)"
        result = self.job(code, profile="cpython3.9")
        self.assertEqual((result["status"], result["crash"]), ("would_crash", "stack_overflow"))

    def test_missing_module(self) -> None:
        self.assertEqual(self.job("import numpy")["missing_module"], "numpy")
        self.assertIn("numpy (1)", self.summary)
