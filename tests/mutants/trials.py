"""Running the tests with the marker `trusted` against mutants, each in a fork.

The tests run once unchanged, to find which lines each meets. A mutant then gets only the tests that
meet it, the likeliest first, until one fails. Most are tried *warm*: the tests are already
collected, and the fork swaps the code of one function. Code that runs at import is tried *cold*, in
a fork that imports the project anew.
"""

import ast
import gc
import importlib
import linecache
import os
import resource
import signal
import time
from collections import defaultdict
from functools import cache
from importlib.machinery import SourceFileLoader
from types import CodeType, FunctionType

import coverage
import pytest

from tests.mutants.forks import in_forks
from tests.mutants.trust import ROOT, path_of

_OPTIONS = [
    *("-m", "trusted and not slow", "-qq", "--capture=no", "--assert=plain", "--timeout=0"),
    *("-p", "no:cacheprovider", "-p", "pytest_timeout", "-p", "_hypothesis_pytestplugin"),
    *("-p", "no:unraisableexception", "--hypothesis-profile=mutants", f"--rootdir={ROOT}"),
]
_BELOW = {
    "npn": ["click", "hypothesis.strategies", "jinja2", "loky", "numpy", "rich.console", "z3"],
    "npn_spec": ["npn.cli"],
    "npn_proofs": ["npn_spec.catalog"],
}
"""What the mutants of a package leave as it is, which is imported once, and not in each fork."""
_AN_INSTANT = 0.05  # seconds; such a test still gets its turn after slow ones
_BATCH = 300
_MOST_BYTES = 3 * 2**30
_PASSED, _NOT_SWAPPED = "all passed", "the code could not be swapped"


class _Session:
    """A pytest plugin that hands the collected tests to a function, which runs those it likes."""

    def __init__(self, use):
        self._use, self.has_failed = use, False

    def start(self, paths):
        pytest.main([*_OPTIONS, *(str(ROOT / path) for path in paths)], plugins=[self])

    def pytest_ignore_collect(self, collection_path):
        """A file that cannot have the marker is not imported: each library slows every fork."""
        if collection_path.match("test_*.py") and "trusted" not in collection_path.parts:
            return b"trusted" not in collection_path.read_bytes() or None
        return None

    def pytest_runtestloop(self, session):
        if not session.testsfailed:  # to be collected
            self._use(self, {item.nodeid: item for item in session.items})
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        if call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            self.has_failed = True
            call.excinfo = None  # or pytest would spend long on describing it

    def passes(self, item, next_item):
        self.has_failed = False
        item.ihook.pytest_runtest_protocol(item=item, nextitem=next_item)
        return not self.has_failed


class Trials:
    def __init__(self, mutants, test_paths, workers, seconds, keep):
        """`seconds` gives the time of tests that a mutant gets.

        `keep` is handed `noticed_by` now and then, so that a run can be stopped at little loss.
        """
        self._mutants, self._paths = mutants, test_paths
        self._workers, self._most_seconds, self._keep = workers, seconds, keep
        self._sources = {each.module: _source_of(each.module) for each in mutants}
        self._seconds = {}  # by test
        self._tests_at = defaultdict(set)  # by module and line. The import counts as the test ""
        self._killers = defaultdict(list)  # by module, and by piece; the latest first
        self._not_swapped = set()  # positions of mutants that need a new import
        self.noticed_by = {}  # by the mutant's position
        self.broken = []  # the tests that fail with no mutant
        self._run_alone = set()  # the tests that `_confirm` has run in this phase

    def run(self):
        ((_, sent),) = in_forks(self._warm_phase, [None], 1)
        if not sent:
            raise SystemExit("The tests could not be collected.")
        vars(self).update(sent[0])
        left = {k: each for k, each in enumerate(self._mutants) if k not in self.noticed_by}
        cold = {
            k: each.module.split(".")[0]
            for k, each in left.items()
            if "" in self._meeting(each) or k in self._not_swapped
        }
        for package, below in _BELOW.items():
            for module in below:
                importlib.import_module(module)
            gc.freeze()
            self._try("cold", [k for k in cold if cold[k] == package], self._cold)

    def _warm_phase(self, _, send):
        files = {str(path_of(module)): module for module in self._sources}
        tracer = coverage.Coverage(data_file=None, include=list(files), config_file=False)
        tracer.set_option("run:disable_warnings", ["no-data-collected"])
        tracer.start()

        def lines_met():
            data = tracer.get_data()
            return {module: data.contexts_by_lineno(file) for file, module in files.items()}

        def use(session, items):
            for module in self._sources:
                importlib.import_module(module)
            tracer.stop()
            self._note(lines_met())
            functions = [each for each in gc.get_objects() if type(each) is FunctionType]
            functions = [each for each in functions if each.__code__.co_filename in files]
            gc.freeze()

            def trace(path, send):
                _silence()
                tracer.start()
                for test, next_test in _with_next([t for t in items if _file_of(t) == path]):
                    tracer.switch_context(test)
                    signal.alarm(300)
                    start = time.process_time()
                    has_passed = session.passes(items[test], items.get(next_test))
                    send((test, time.process_time() - start if has_passed else None))
                tracer.stop()
                send(lines_met())

            def warm(mutant, tests, send):
                if mutant and not _swap_code(mutant, self._sources[mutant.module], functions):
                    return send(_NOT_SWAPPED)
                self._run_tests(session, items, tests, send)
                return send(_PASSED)

            self._survey(trace, sorted(set(map(_file_of, items))))
            positions = [
                k
                for k, each in enumerate(self._mutants)
                if isinstance(each.piece.node, ast.FunctionDef) and self._meeting(each) - {""}
            ]
            self._try("warm", positions, warm)
            send({name: value for name, value in vars(self).items() if not callable(value)})

        _Session(use).start(self._paths)

    def _survey(self, trace, paths):
        start = time.monotonic()
        for path, sent in in_forks(trace, paths, self._workers):
            if sent and isinstance(sent[-1], dict):
                self._note(sent.pop())
            else:
                self.broken.append(path)
            self._seconds |= {test: seconds for test, seconds in sent if seconds is not None}
            self.broken += [test for test, seconds in sent if seconds is None]
        print(f"{len(self._seconds)} tests traced in {time.monotonic() - start:.0f} s", flush=True)

    def _note(self, lines_met):
        for module, lines in lines_met.items():
            for line, tests in lines.items():
                self._tests_at[module, line].update(tests)

    def _meeting(self, mutant):
        tests = set().union(*(self._tests_at[mutant.module, line] for line in mutant.lines))
        return tests if isinstance(mutant.piece.node, ast.FunctionDef) else tests | {""}

    def _tests_for(self, mutant, is_cold):
        """Those that noticed its neighbours; then the quickest, and its module's own first."""
        module, name = mutant.module, mutant.piece.name
        near, far = self._meeting(mutant), set()
        if is_cold:
            for number, line in enumerate(self._sources[module].splitlines(), 1):
                tests = self._tests_at[module, number]
                (near if name.rpartition(".")[2] in line else far).update(tests)
            far.update(test for test in self._seconds if module in _imports(_file_of(test)))
        killers = [*self._killers[module, name], *self._killers[module][:3]]
        first = [test for test in killers if test in near or test in far]

        def cost(test):
            return self._seconds[test] * (1 if module in _imports(_file_of(test)) else 20), test

        # Each kind has its own time, or slow tests that are near would keep out all others.
        near, far = (sorted(each & self._seconds.keys(), key=cost) for each in (near, far - near))
        most = self._most_seconds(mutant)
        chosen = [*self._within(most, [*first, *near]), *self._within(most, far)]
        return list(dict.fromkeys(chosen))

    def _within(self, most, tests):
        """The first of the tests, until they have taken so many seconds."""
        chosen, total = [], 0
        for test in dict.fromkeys(tests):
            is_quick = self._seconds[test] < _AN_INSTANT and total < 2 * most
            if total < most or is_quick:
                chosen.append(test)
                total += self._seconds[test]
        return chosen

    def _try(self, phase, positions, trial):
        def job(input, send):
            _silence()
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))
            position, tests = input
            trial(None if position is None else self._mutants[position], tests, send)

        start, self._run_alone = _seconds_spent(), set()
        for first in range(0, len(positions), _BATCH):
            batch = positions[first : first + _BATCH]
            self._confirm(self._failures(batch, job, is_cold=phase == "cold"), job)
            self._keep(self.noticed_by)
            done, spent = first + len(batch), _seconds_spent() - start
            print(f"{phase}: {done} of {len(positions)}, in {spent:.0f} s of CPU", flush=True)

    def _failures(self, positions, job, is_cold):
        """For each of these mutants that makes a test fail, crash or hang, that test."""
        found = {}
        inputs = ((k, self._tests_for(self._mutants[k], is_cold)) for k in positions)
        for (k, _), sent in in_forks(job, inputs, self._workers):
            if sent == [_NOT_SWAPPED]:
                self._not_swapped.add(k)
            elif sent and sent[-1] != _PASSED:  # the last test that was begun
                mutant, found[k] = self._mutants[k], sent[-1]
                for key in (mutant.module, (mutant.module, mutant.piece.name)):
                    self._killers[key] = list(dict.fromkeys([sent[-1], *self._killers[key]]))
        return found

    def _confirm(self, found, job):
        """A test that also fails when it is run in this way with no mutant has noticed nothing."""
        new = set(found.values()) - self._run_alone
        self._run_alone |= new
        for (_, [test]), sent in in_forks(job, [(None, [test]) for test in new], self._workers):
            if sent[-1:] != [_PASSED]:
                self.broken.append(test)
        self.noticed_by |= {k: test for k, test in found.items() if test not in self.broken}

    def _cold(self, mutant, tests, send):
        gc.disable()  # until the tests begin: an import makes little garbage
        if mutant:
            _change_at_import(mutant, self._sources[mutant.module])
        for some in filter(None, (tests[:1], tests[1:])):  # the first is often enough
            was_run = []

            def use(session, items, some=some, was_run=was_run):
                gc.freeze()
                gc.enable()
                self._run_tests(session, items, some, send)
                was_run.append(True)

            send(some[0])
            _limit(20)
            _Session(use).start(dict.fromkeys(map(_file_of, some)))
            if not was_run:
                return
        send(_PASSED)

    def _run_tests(self, session, items, tests, send):
        """Ends the fork at the first that fails."""
        for test, next_test in _with_next([each for each in tests if each in items]):
            send(test)
            _limit(1.5 + 4 * self._seconds[test])
            if not session.passes(items[test], items.get(next_test)):
                os._exit(0)


def _source_of(module):
    return path_of(module).read_text(encoding="utf-8")


def _compiled(mutant, source):
    """The changed module. Its source is kept too, since a claim's body is read from there."""
    file, text = str(path_of(mutant.module)), mutant.applied_to(source)
    linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
    return compile(text, file, "exec", dont_inherit=True)


def _swap_code(mutant, source, functions):
    """Give each function that holds the change its new code. Says whether there was any."""
    file = str(path_of(mutant.module))
    old = list(_nested(compile(source, file, "exec", dont_inherit=True)))
    new = list(_nested(_compiled(mutant, source)))
    has_swapped = False
    for function in functions:
        code = function.__code__
        lines = (line for each in _nested(code) for *_, line in each.co_lines())
        if code.co_filename == file and any(line in mutant.lines for line in lines):
            before, after = ([c for c in each if _place(c) == _place(code)] for each in (old, new))
            if len(before) == len(after) and code in before:
                function.__code__, has_swapped = after[before.index(code)], True
    return has_swapped


def _place(code):
    return code.co_qualname, code.co_firstlineno, code.co_freevars


def _nested(code):
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _change_at_import(mutant, source):
    code, usual = _compiled(mutant, source), SourceFileLoader.get_code
    SourceFileLoader.get_code = lambda self, name: (
        code if self.path == code.co_filename else usual(self, name)
    )


@cache
def _imports(test_file):
    names = set()
    for node in ast.walk(ast.parse((ROOT / test_file).read_bytes())):
        if isinstance(node, ast.ImportFrom):
            names |= {node.module, *(f"{node.module}.{each.name}" for each in node.names)}
    return names


def _file_of(test):
    return test.partition("::")[0]


def _with_next(tests):
    return zip(tests, [*tests[1:], None], strict=False)


def _limit(seconds):
    """End this process after so much CPU, or far more on the clock if it only waits."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.alarm(int(10 * seconds))


def _seconds_spent():
    return sum(os.times()[:4])


def _silence():
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
