"""Calling a user's code without waiting for it past a deadline."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

Result = TypeVar("Result")
_MOST_STUCK = 8  # calls that still run; with more, nothing new is started


class Worker:
    """Runs one call at a time in a thread. Python cannot stop a thread, so a late call is left to end by itself."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[Any] | None = None
        self._stuck: list[Future[Any]] = []

    def call(self, function: Callable[[], Result], seconds: float | None) -> tuple[bool, Result | None]:
        """Whether the function ended in time, and its result."""
        self._stuck = [call for call in self._stuck if not call.done()]
        if len(self._stuck) >= _MOST_STUCK or (seconds is not None and seconds <= 0.0):
            return False, None
        if self._jobs is None:
            self._jobs = SimpleQueue()
            # A daemon, unlike the threads of an executor, does not keep the program from ending.
            threading.Thread(target=_work, args=(self._jobs,), daemon=True).start()
        call: Future[Result] = Future()
        self._jobs.put((function, call))
        try:
            call.exception(seconds)
        except TimeoutError:
            self._stuck.append(call)
            self.close()
            return False, None
        return True, call.result()

    def close(self) -> None:
        if self._jobs is not None:
            self._jobs.put(None)
            self._jobs = None


def _work(jobs: SimpleQueue[Any]) -> None:
    for function, call in iter(jobs.get, None):
        try:
            call.set_result(function())
        except BaseException as error:  # Even a policy's sys.exit() must not leave its caller waiting.
            call.set_exception(error if isinstance(error, Exception) else RuntimeError(repr(error)))
