"""What becomes of a pool's processes: after Ctrl-C, a kill, a fork, or the end of their owner."""

import gc
import os
import signal
from concurrent.futures import Future
from pathlib import Path

from package_harness import (
    ENDLESS,
    TIMEOUT,
    PackageTest,
    children_of,
    family_of,
    is_alive,
    job_processes,
    server_of,
    state_and_parent,
    wait_until,
)

import fathom

CTRL_C = """
    import fathom, signal, itertools
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    def interrupted(call, seconds=0.05):
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            call()
        except KeyboardInterrupt:
            return True
"""


class Lifetimes(PackageTest):
    def assert_gone(self, processes: list[int]) -> None:
        self.assertGreater(len(processes), 2)
        wait_until(lambda: not any(map(is_alive, processes)))

    def test_jobs_and_sessions_are_jailed(self) -> None:
        pool = self.make_pool()
        with pool.session():
            pool.run("")
            pool.run("import time; time.sleep(0.05)")
            statuses = [Path(f"/proc/{worker}/status").read_text() for worker in children_of(server_of(pool))]
        self.assertEqual(["Seccomp:\t2" in status for status in statuses], [True, True])

    def test_closing(self) -> None:
        pool = self.make_pool()
        session = pool.session()
        processes = family_of(server_of(pool))
        pool.close()
        self.assert_gone(processes)
        self.assertRaisesRegex(fathom.SessionEnded, "its pool was closed", session.run, "")

    def test_collection_closes_what_is_not_in_use(self) -> None:
        pool = fathom.Pool(1)
        session = pool.session()
        future = pool.submit("import time; time.sleep(0.05)")
        processes = family_of(server_of(pool))
        del pool
        gc.collect()
        self.assertTrue(future.result(TIMEOUT).ok and session.run("").ok)
        del session
        gc.collect()
        self.assert_gone(processes)
        self.assertTrue(future.done())

    def test_a_dropped_session_ends(self) -> None:
        pool = self.make_pool()
        session = pool.session()
        self.assertEqual(len(job_processes(pool)), 1)
        del session
        wait_until(lambda: not job_processes(pool))

    def test_nothing_outlives_a_killed_owner(self) -> None:
        owner = self.start_python(f"""
            import fathom
            pool = fathom.Pool(time_limit="none")
            pool.submit({ENDLESS!r})
            pool.session(dict(ready=lambda: print(flush=True))).run("ready()\\n" + {ENDLESS!r})
        """)
        assert owner.stdout
        owner.stdout.readline()
        processes = family_of(owner.pid)
        owner.kill()
        self.assert_gone(processes)

    def test_exit_without_closing_is_quiet(self) -> None:
        program = f"import fathom; pool = fathom.Pool(); s = pool.session(); pool.submit({ENDLESS!r}); fathom.run('')"
        self.assertEqual(self.output_of_python(program), "")

    def test_a_killed_worker_or_server_costs_one_job(self) -> None:
        folder = self.make_folder()
        pool = self.make_pool(1, allow_write=[folder])
        for is_server in (False, True):
            begun = folder / str(is_server)
            future = pool.submit(f"open({str(begun)!r}, 'w')\n{ENDLESS}", time_limit="none")
            wait_until(begun.exists)
            os.kill(server_of(pool) if is_server else children_of(server_of(pool))[0], signal.SIGKILL)
            self.assertEqual(future.result(TIMEOUT).status, "internal_error")
            self.assertEqual(pool.run("print(1)").stdout, "1\n")

    def test_jobs_that_had_not_begun_pass_to_a_new_server(self) -> None:
        folder = self.make_folder()
        pool = self.make_pool(2, allow_write=[folder], time_limit="none")
        deaths = range(5)

        def submit(name: str, rest: str = "") -> "Future[fathom.Result]":
            return pool.submit(f"with open({str(folder / name)!r}, 'a') as file: file.write('x')\n{rest}")

        rounds = [(submit(f"short {n}"), [submit(f"{seat} {n}", ENDLESS) for seat in "ab"]) for n in deaths]
        cancelled, last = submit("cancelled"), submit("last")
        for number, (short, endless) in zip(deaths, rounds, strict=True):
            wait_until(lambda n=number: sum(path.stat().st_size for path in folder.glob(f"? {n}")) == 2)  # type: ignore[misc]
            if number == deaths[-1]:
                cancelled.cancel()
            os.kill(server_of(pool), signal.SIGKILL)
            self.assertEqual(
                [each.result(TIMEOUT).status for each in (short, *endless)], ["ok"] + ["internal_error"] * 2
            )
        self.assertTrue(last.result(TIMEOUT).ok)
        self.assertEqual([path.read_text() for path in folder.iterdir()], ["x"] * (3 * len(deaths) + 1))

    def test_an_idle_server_that_is_killed_costs_nothing(self) -> None:
        pool = self.make_pool(1)
        for _ in range(5):
            server = server_of(pool)
            os.kill(server, signal.SIGSTOP)
            wait_until(lambda process=server: state_and_parent(process)[0] == "T")  # type: ignore[misc]
            future = pool.submit("print(1)")
            os.kill(server, signal.SIGKILL)
            self.assertEqual(future.result(TIMEOUT).stdout, "1\n")

    def test_servers_that_cannot_start_fail_the_waiting_jobs(self) -> None:
        folder = self.make_folder()
        pool = self.make_pool(1, allow_read=[folder], time_limit="none")
        futures = [pool.submit(ENDLESS) for _ in range(3)]
        folder.rmdir()
        os.kill(server_of(pool), signal.SIGKILL)
        self.assertEqual([each.result(TIMEOUT).status for each in futures], ["internal_error"] * 3)

    def test_a_killed_session(self) -> None:
        pool = self.make_pool(1)
        session = pool.session()
        (process,) = job_processes(pool)
        os.kill(int(Path(f"/proc/{process}/stat").read_text().split()[3]), signal.SIGKILL)  # its worker
        wait_until(lambda: not is_alive(process))
        self.assertEqual(session.run("1").status, "internal_error")
        self.assertRaisesRegex(fathom.SessionEnded, "was killed", session.run, "1")
        self.assertEqual(pool.session().run("1").value, 1)

    def test_ctrl_c_stops_a_job(self) -> None:
        program = f"""
    with fathom.Pool(1, time_limit="none") as pool:
        print(interrupted(lambda: pool.run({ENDLESS!r})), pool.run("print(1)").stdout, end="")
        print(interrupted(lambda: list(pool.map(itertools.repeat({ENDLESS!r})))), pool.run("print(2)").stdout, end="")
        """
        self.assertEqual(self.output_of_python(CTRL_C + program), "True 1\nTrue 2\n")

    def test_ctrl_c_at_any_moment_leaves_a_session_usable(self) -> None:
        program = """
    import random
    random.seed(1)
    with fathom.Pool(1, time_limit="none") as pool, pool.session(dict(echo=lambda x: x)) as session:
        session.run("count = 0")
        for turn in range(150):
            call = random.choice(["pass", "echo(1)", "echo(bytes(500_000))"])
            assert interrupted(lambda: session.run(f"while True: count += 1; {call}"), random.uniform(1e-5, 3e-3))
            if turn % 3 == 0:
                assert session.run("echo(x)", dict(x=turn)).value == turn
        print(session.run("count > 0").value)
        """
        self.assertEqual(self.output_of_python(CTRL_C + program), "True\n")

    def test_a_fork_gets_processes_of_its_own(self) -> None:
        program = """
            import fathom, os, sys, warnings
            warnings.simplefilter("ignore", DeprecationWarning)
            with fathom.Pool(1) as pool, pool.session() as session:
                fathom.run("")
                session.run("x = 5")
                if os.fork() == 0:
                    print(session.ended, pool.run("print(1)").stdout, fathom.run("print(2)").stdout, end="")
                    sys.exit()
                os.wait()
                print(session.run("x").value, pool.run("print(3)").stdout, end="")
        """
        self.assertEqual(self.output_of_python(program), "True 1\n 2\n5 3\n")
