"""Jobs that the machine does not run. They take most of a minute, so only scripts/checks/check_machines runs this."""

import os
import signal
import time

from batch_harness import BatchTest, children_of, wait_until
from cpython_harness import PYTHON

SECONDS = 1
SECONDS_ALLOWED = 20 * SECONDS + 30


class StarvedTest(BatchTest):
    def test_it_is_not_the_time_limit(self) -> None:
        conversations = []
        for engine in ("fathom", "cpython"):
            flag = self.folder / engine
            conversation = self.converse("--allow-write", str(self.folder), "--python", PYTHON, "--engine", engine)
            code = f"import time; open({str(flag)!r}, 'w').close(); time.sleep(999)"
            conversation.send({"code": code, "limits": {"time": SECONDS}})
            wait_until(flag.exists)
            # The supervisor keeps the time of a CPython, and Fathom's engine its own.
            supervisor = conversation.process.pid
            jobs = [child for worker in children_of(supervisor) for child in children_of(worker)]
            for process in jobs if engine == "fathom" else [supervisor]:
                os.kill(process, signal.SIGSTOP)
            conversations.append(conversation)
        time.sleep(SECONDS_ALLOWED + 1)
        for conversation in conversations:
            conversation.process.send_signal(signal.SIGCONT)
            result = conversation.receive()
            self.assertEqual(result["status"], "internal_error")
            self.assertIn("wall clock", result["detail"])
            self.assertEqual(conversation.ask({"code": "print(1)"})["stdout"], "1\n")
