"""The examples and the manual's programs print what they should, and the package describes itself truly."""

import re
import subprocess
import sys

from package_harness import ROOT, PackageTest

import fathom


class Examples(PackageTest):
    def output_of_example(self, name: str) -> list[str]:
        return self.output_of_python((ROOT / "examples/embedding" / name).read_text()).splitlines()

    def test_reward(self) -> None:
        self.assertEqual(
            self.output_of_example("reward.py"), ["right: 1.0", "slow: 0.75", "cheating: 0.0", "broken: 0.0"]
        )

    def test_agent_tool(self) -> None:
        expected = [
            "Observation: KeyError: 'scones'",
            "Observation: The time limit of 0.5 s was reached at line 2 of <run 3>, in <module>.",
            "Observation: {'tea': 2, 'scone': 4}",
            "12.8",
            "Answer: 12.8",
        ]
        self.assertEqual(self.output_of_example("agent_tool.py"), expected)

    def test_approval(self) -> None:
        output = subprocess.check_output([sys.executable, ROOT / "examples/embedding/approval.py"], text=True)
        expected = ["Refunding 3 orders.", "Waiting for approval of refund(total=130)", "Done: 130 refunded, by Ada."]
        self.assertEqual(output.splitlines(), expected)

    def test_tree_search(self) -> None:
        self.assertEqual(self.output_of_example("tree_search.py"), ["3 -> 9 -> 8 -> 24, after 17 forks"])

    def test_the_manual(self) -> None:
        """A comment after a print() is what it prints."""
        programs = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
        self.assertGreater(len(programs), 2)
        program = "\n".join(programs)
        self.assertEqual(self.output_of_python(program).splitlines(), re.findall(r"print\(.*\)  # (.*)", program))

    def test_the_version_is_that_of_the_command(self) -> None:
        self.assertIn(
            f" {fathom.__version__} ", subprocess.check_output([fathom.binary_path(), "--version"], text=True)
        )
