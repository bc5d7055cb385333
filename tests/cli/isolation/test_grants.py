"""What a program can and cannot see of the machine. Every file that it tries for is one that the test has made."""

import os
from pathlib import Path

from harness import FathomTest

PROBE = """
import os, sys
try:
    print(eval(sys.argv[1]))
except (OSError, ImportError) as error:
    print(f"{type(error).__name__}: {error}")
"""
REREAD = """
import os, sys
while input():
    print(os.path.exists(sys.argv[1]) and open(sys.argv[1]).read(), flush=True)
"""
NEEDS_READ = r"^FileNotFoundError: .*--allow-read"
NEEDS_WRITE = r"^(PermissionError|FileNotFoundError): .*--allow-write"


class GrantTest(FathomTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("shared/data", "data")
        self.write("shared-not/secret", "secret")
        self.write("secret", "secret")

    def probe(self, expression: str, *options: str | Path) -> str:
        return self.output(*options, "-c", PROBE, expression)

    def test_nothing_is_granted_at_first(self) -> None:
        self.assertRegex(self.probe("open('secret')"), NEEDS_READ)
        self.assertRegex(self.probe("open('missing')"), NEEDS_READ)
        self.assertRegex(self.probe("os.listdir()"), NEEDS_READ)
        self.assertRegex(self.probe("open('new', 'w')"), NEEDS_WRITE)
        self.assertEqual(self.probe("os.path.exists('secret')"), "False")
        self.assertEqual(self.probe("os.getcwd()"), str(self.folder))

    def test_reading_is_not_writing(self) -> None:
        grant = ["--allow-read", "shared"]
        self.assertEqual(self.probe("open('shared/data').read(), os.listdir('shared')", *grant), "('data', ['data'])")
        changes = [
            "open('shared/data', 'r+')",
            "os.open('shared/data', os.O_RDONLY | os.O_TRUNC)",
            "os.remove('shared/data')",
            "os.rename('shared/data', 'shared/other')",
            "os.mkdir('shared/new')",
            "os.chmod('shared/data', 0)",
            "os.utime('shared/data')",
        ]
        for change in changes:
            with self.subTest(change):
                self.assertRegex(self.probe(change, *grant), NEEDS_WRITE)
        self.assertEqual((self.folder / "shared/data").read_text(), "data")

    def test_grants_nest(self) -> None:
        grants = ["--allow-read", ".", "--allow-write", "shared"]
        self.probe("open('shared/copy', 'w').write(open('secret').read())", *grants)
        self.assertEqual((self.folder / "shared/copy").read_text(), "secret")
        self.assertRegex(self.probe("open('secret', 'w')", *grants), NEEDS_WRITE)

    def test_parents_exist_but_are_closed(self) -> None:
        self.assertEqual(self.probe("os.path.isdir('.')", "--allow-read", "shared"), "True")
        self.assertRegex(self.probe("os.listdir('.')", "--allow-read", "shared"), NEEDS_READ)

    def test_no_path_leaves_a_grant(self) -> None:
        links = {"relative": "../secret", "absolute": f"{self.folder}/secret", "up": "..", "dangling": "../new"}
        for name, target in links.items():
            os.symlink(target, self.folder / "shared" / name)
        for path in "../secret", "../shared-not/secret", "relative", "absolute", "up/secret", "dangling":
            with self.subTest(path):
                self.assertRegex(self.probe(f"open('shared/{path}')", "--allow-write", "shared"), NEEDS_READ)
                self.assertRegex(self.probe(f"open('shared/{path}', 'w')", "--allow-write", "shared"), NEEDS_WRITE)
        self.assertEqual((self.folder / "secret").read_text(), "secret")
        self.assertFalse((self.folder / "new").exists())

    def test_links_work_within_grants(self) -> None:
        os.symlink(self.folder / "shared/data", self.folder / "shared/link")
        os.symlink("loop", self.folder / "shared/loop")
        os.symlink("shared", self.folder / "alias")
        self.assertEqual(self.probe("open('alias/link').read()", "--allow-read", "alias"), "data")
        self.assertIn("Too many levels", self.probe("open('shared/loop')", "--allow-read", "shared"))

    def test_a_folder_that_is_swapped_from_outside_is_not_used_again(self) -> None:
        self.write("shared/a/b/data", "old")
        self.write("fresh/b/data", "new")
        process = self.start("--allow-read", "shared", "-c", REREAD, "shared/a/b/data")

        def ask() -> bytes:
            assert process.stdin is not None and process.stdout is not None
            process.stdin.write(b"?\n")
            process.stdin.flush()
            return process.stdout.readline().strip()

        inside, outside = self.folder / "shared/a", self.folder / "moved"
        self.assertEqual(ask(), b"old")
        inside.rename(outside)
        inside.symlink_to(outside)
        self.assertEqual(ask(), b"False")
        inside.unlink()
        outside.rename(inside)
        self.assertEqual(ask(), b"old")
        inside.rename(outside)
        (self.folder / "fresh").rename(inside)
        self.assertEqual(ask(), b"new")
        self.assertEqual(self.finish(process, "\n").code, 0)

    def test_deep_folders(self) -> None:
        folders = ["shared" + "/d" * depth for depth in (40, 15, 16, 17, 16, 18, 1, 40)]
        for folder in folders:
            self.write(f"{folder}/data", folder)
        reading = f"[open(folder + '/data').read() for folder in {folders}]"
        self.assertEqual(self.probe(reading, "--allow-read", "shared"), str(folders))
        self.probe(f"os.rename('{folders[0]}/data', '{folders[1]}/moved')", "--allow-write", "shared")
        self.assertEqual((self.folder / folders[1] / "moved").read_text(), folders[0])

    def test_named_pipe_is_refused(self) -> None:
        os.mkfifo(self.folder / "shared/pipe")
        self.assertRegex(self.probe("open('shared/pipe')", "--allow-read", "shared"), "^PermissionError")

    def test_tmp_is_private(self) -> None:
        path = f"/tmp/{self.folder.name}-private"
        expression = f"os.listdir('/tmp'), open('{path}', 'w').write('x'), open('{path}').read()"
        self.assertEqual(self.probe(expression), "([], 1, 'x')")
        self.assertFalse(os.path.exists(path))

    def test_devices(self) -> None:
        program = "open('/dev/null', 'w').write('x'); open('/dev/stdout', 'w').write(open('/dev/stdin').read())"
        self.assertEqual(self.output("-c", program, stdin="echo"), "echo")

    def test_import_folders_are_for_import_only(self) -> None:
        self.write("shared/library.py", "answer = 42")
        self.assertRegex(self.probe("__import__('library')"), "^ModuleNotFoundError")
        self.assertEqual(self.probe("__import__('library').answer", "--path", "shared"), "42")
        program = self.write("shared/main.py", PROBE)
        self.assertEqual(self.output(program, "__import__('library').answer"), "42")
        self.assertRegex(self.output(program, "open('shared/data')"), NEEDS_READ)
        loader = "__import__('importlib.machinery').machinery.SourceFileLoader('data', 'shared/data')"
        self.assertRegex(self.output(program, f"{loader}.get_data('shared/data')"), NEEDS_READ)
        self.assertRegex(self.output(program, "os.listdir('shared')"), NEEDS_READ)

    def test_packages_can_read_their_data_and_metadata(self) -> None:
        self.write("site/package/__init__.py", "")
        self.write("site/package/data.txt", "data")
        self.write("site/package-1.5.dist-info/METADATA", "Name: package\nVersion: 1.5\n")
        program = (
            "from importlib import metadata, resources\n"
            "print(metadata.version('package'), (resources.files('package') / 'data.txt').read_text())"
        )
        self.assertEqual(self.output("--path", "site", "-c", program), "1.5 data")
        self.assertRegex(self.probe("open('site/new', 'w')", "--path", "site"), "^PermissionError")

    def test_a_c_extension_is_named_as_the_cause(self) -> None:
        self.write("site/package/__init__.py", "")
        self.write("site/package/fast.cpython-311-x86_64-linux-gnu.so", "")
        self.assertIn("C extension", self.probe("__import__('package.fast')", "--path", "site"))
        self.assertIn("C extension", self.probe("exec('from package import fast')", "--path", "site"))
        self.assertIn(
            "C extension", self.probe("__import__('importlib').import_module('package.fast')", "--path", "site")
        )

    def test_any_readable_folder_can_be_imported_from(self) -> None:
        self.write("shared/library.py", "answer = 42")
        expression = "sys.path.append('shared') or __import__('library').answer"
        self.assertEqual(self.probe(expression, "--allow-read", "shared"), "42")

    def test_processes_are_refused(self) -> None:
        self.assertIn("cannot start a process", self.probe("os.system('true')"))
