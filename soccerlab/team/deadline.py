"""Calling a user's code without waiting for it past a deadline."""

import logging
import math
import sys
import threading
import traceback
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

Result = TypeVar("Result")
_LOG = logging.getLogger("soccerlab.team")
_MOST_STUCK = 8  # calls that still run; with more, nothing new is started
_SUSPICIOUS_SECONDS = 20.0
_FRAMES_SHOWN = 3


class Call(Generic[Result]):
    """A function's call in another thread. A `Future` would do, but costs as much as a simple policy."""

    def __init__(self, function: Callable[[], Result]) -> None:
        self._function = function
        self._error: Exception | None = None
        self._running = threading.Lock()
        self._running.acquire()

    def run(self) -> None:
        try:
            self._result = self._function()
        except BaseException as error:  # Even a policy's sys.exit() must not leave its caller waiting.
            self._error = error if isinstance(error, Exception) else RuntimeError(repr(error))
        self._running.release()

    def ends_within(self, seconds: float) -> bool:
        if ended := self._running.acquire(timeout=-1 if seconds > threading.TIMEOUT_MAX else seconds):
            self._running.release()
        return ended

    def result(self) -> Result:
        if self._error is not None:
            raise self._error
        return self._result


class Worker:
    """Runs one call at a time in a thread. Python cannot stop a thread, so a late call is left to end by itself."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[Any] | None = None
        self._thread: threading.Thread | None = None
        self._stuck: list[Call[Any]] = []

    def call(self, function: Callable[[], Result], seconds: float = math.inf) -> Call[Result] | None:
        """The finished call; None if it did not end in time."""
        self._stuck = [call for call in self._stuck if not call.ends_within(0.0)]
        if len(self._stuck) >= _MOST_STUCK or seconds <= 0.0:
            return None
        if self._jobs is None:
            self._jobs = SimpleQueue()
            # A daemon, unlike the threads of an executor, does not keep the program from ending.
            self._thread = threading.Thread(target=_work, args=(self._jobs,), daemon=True)
            self._thread.start()
        call = Call(function)
        self._jobs.put(call)
        if call.ends_within(min(seconds, _SUSPICIOUS_SECONDS)):
            return call
        if seconds > _SUSPICIOUS_SECONDS:
            waiting = "the policy has not returned after %g s. Unless it compiles or loads, it loops for ever in\n%s"
            _LOG.warning(waiting, _SUSPICIOUS_SECONDS, self._whereabouts())
            if call.ends_within(seconds - _SUSPICIOUS_SECONDS):
                return call
        self._stuck.append(call)
        if len(self._stuck) == _MOST_STUCK:
            stuck = "%d calls of the policy have not returned, so the host decides until one does. The last is in\n%s"
            _LOG.warning(stuck, _MOST_STUCK, self._whereabouts())
        self.close()
        return None

    def close(self) -> None:
        if self._jobs is not None:
            self._jobs.put(None)
            self._jobs = None

    def _whereabouts(self) -> str:
        frame = sys._current_frames().get((self._thread and self._thread.ident) or 0)
        return "".join(traceback.format_stack(frame, _FRAMES_SHOWN)).rstrip() if frame else ""


def _work(jobs: SimpleQueue[Any]) -> None:
    for call in iter(jobs.get, None):
        call.run()
