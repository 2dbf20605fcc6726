"""Runs the program inside gdb, and shows the student's own code wherever something goes wrong.

gdb.sh loads this file. It is Python because gdb's own language cannot ask for a frame's file.
"""

from __future__ import annotations

import fcntl
import itertools
import linecache
import os
import re
import time
from typing import TYPE_CHECKING, NamedTuple

import gdb

if TYPE_CHECKING:
    from collections.abc import Iterator

    from gdb.FrameDecorator import DAPFrameDecorator, FrameDecorator

    Decorated = FrameDecorator | DAPFrameDecorator
    Place = tuple[str, int]  # A file and a line.

COURSE = os.path.realpath(os.path.join(os.path.dirname(__file__), "..", ".."))
JOB = os.environ.get("MANYGPU_DEBUG_JOB")  # The folder that the processes of an MPI job share.

# ---- Whose code a frame is ----

STUDENT, UNIT_TEST, HELPER, SYSTEM = range(4)
SYSTEM_HEADER = re.compile(r"/usr/(include|lib)/|/include/(c\+\+|manygpu-sim)/|/lib/(gcc|clang)/")
COURSE_FOLDERS = [
    ("sim/", SYSTEM),
    ("common/", HELPER),
    ("support/", HELPER),
    ("tools/unit_tests/harness.h", HELPER),
    ("tools/unit_tests/", UNIT_TEST),
]
KERNEL_BODY = "__manygpu_kernel::__run"  # simcc moves a kernel's body there.
BUILTINS = ("threadIdx", "blockIdx", "blockDim", "gridDim")  # As in manygpu/builtins.h.
DEEPEST = 200  # An endless recursion leaves far more frames than are worth reading.


def place_of(frame: gdb.Frame) -> Place:
    where = frame.find_sal()
    return (os.path.realpath(where.symtab.fullname()), where.line) if where.symtab else ("", 0)


def owner_of(frame: gdb.Frame) -> int:
    path, _ = place_of(frame)
    if not path or gdb.solib_name(frame.pc()) or SYSTEM_HEADER.search(path):
        return SYSTEM
    for folder, owner in COURSE_FOLDERS:
        if path.startswith(os.path.join(COURSE, folder)):
            return owner
    return STUDENT


def stack() -> list[gdb.Frame]:
    """The frames of the selected thread, innermost first."""
    frames = [gdb.newest_frame()]
    while len(frames) < DEEPEST and (older := frames[-1].older()):
        frames.append(older)
    return frames


def best_frame(frames: list[gdb.Frame]) -> gdb.Frame | None:
    best = min(frames, key=owner_of)
    return best if owner_of(best) != SYSTEM else None


def kernel_frame(frames: list[gdb.Frame]) -> gdb.Frame | None:
    return next((frame for frame in frames if KERNEL_BODY in (frame.name() or "")), None)


def name_of(frame: gdb.Frame) -> str:
    name = frame.name() or "?"
    if "operator()" in name:
        return "a lambda or functor"
    if "._omp_fn." in name or ".omp_outlined" in name:
        return "an OpenMP region"
    if KERNEL_BODY in name:  # Only the linker's symbol is sure to name the kernel.
        name = "kernel " + gdb.execute(f"info symbol {frame.pc() - 1}", to_string=True)
    name, nested = name.replace("(anonymous namespace)::", ""), True
    while nested:
        name, nested = re.subn(r"<[^<>]*>", "", name)
    return name.split("(")[0]


class OwnFrames:
    """Leaves the simulator and the system out of `backtrace`."""

    name, priority, enabled = "manygpu", 100, True

    def filter(self, iterator: Iterator[Decorated]) -> Iterator[Decorated]:
        return (frame for frame in iterator if owner_of(frame.inferior_frame()) != SYSTEM)


# ---- The view ----


def shown(place: Place) -> str:
    path, line = place
    return f"{path.replace(os.path.join(os.getcwd(), ''), '', 1)}:{line}"


def show_source(place: Place, context: int) -> None:
    path, line = place
    for number in range(max(1, line - context), line + context + 1):
        text = linecache.getline(path, number)
        if text:
            print(f"{'>' if number == line else ' '} {number:4}  {text}".rstrip())


def brief(symbol: gdb.Symbol, frame: gdb.Frame) -> str:
    try:
        text = symbol.value(frame).format_string(
            max_elements=40, max_depth=2, deref_refs=True, static_members=False
        )
    except gdb.error as error:
        text = f"<{error}>"
    text = re.sub(r"^@0x\w+: ", "", " ".join(text.split()))
    return text if len(text) <= 80 else text[:77] + "..."


def show_variables(frame: gdb.Frame) -> None:
    """Unlike `info locals`, leaves out what simcc added, and what is declared further down."""
    _, line = place_of(frame)
    variables: dict[str, gdb.Symbol] = {}
    block = frame.block()
    while block:
        for symbol in block:
            declared = symbol.is_argument or (symbol.is_variable and symbol.line <= line)
            if declared and not symbol.name.startswith(("__", ".")):
                variables.setdefault(symbol.name, symbol)
        block = None if block.function else block.superblock
    if variables:
        print(f"\nVariables of {name_of(frame)}:")
    for symbol in sorted(variables.values(), key=lambda each: (not each.is_argument, each.line)):
        remark = "  (may not be set yet)" if symbol.line == line and not symbol.is_argument else ""
        print(f"  {symbol.name} = {brief(symbol, frame)}{remark}")


def show_frame(best: gdb.Frame, frames: list[gdb.Frame]) -> None:
    """Selects that one of the frames, and shows it."""
    kernel = kernel_frame(frames)
    best.select()
    # This tells the student's `list` where to begin, and `break 42` which file is meant.
    path, line = best.find_sal().symtab.fullname(), max(1, best.find_sal().line - 6)
    gdb.execute(f"list '{path}':{line},{line}", to_string=True)
    print(f"Stopped in {name_of(best)}, at {shown(place_of(best))}")
    show_source(place_of(best), context=2)

    print("\nBacktrace:")
    limit = max(owner_of(best), UNIT_TEST)
    own = ((level, frame) for level, frame in enumerate(frames) if owner_of(frame) <= limit)
    for level, frame in itertools.islice(own, 8):
        print(f"  #{level:<2} {name_of(frame)}, at {shown(place_of(frame))}")

    show_variables(best)
    if kernel and kernel != best:
        show_variables(kernel)
    if kernel:
        print()
        for index, name in enumerate(BUILTINS):
            print(f"  {name:9} = {gdb.parse_and_eval(f'*__manygpu_builtins[{index}]')}")


def select_thread(prefer_kernel: bool) -> list[gdb.Frame]:
    """Stays in the thread that stopped, unless another has more to show. Returns its frames."""
    stopped = gdb.selected_thread()

    def merit(thread: gdb.InferiorThread) -> tuple[bool, bool, bool, int]:
        thread.switch()
        frames = stack()
        in_kernel = prefer_kernel and kernel_frame(frames) is not None
        return (in_kernel, best_frame(frames) is not None, thread == stopped, -thread.num)

    max(gdb.selected_inferior().threads(), key=merit).switch()
    return stack()


# ---- The simulator's mistakes ----


class Mistake(NamedTuple):
    held_back: bool
    elsewhere: bool  # In another process of the job, which has the frames to show.
    sides: dict[Place, str]  # What was done at each line of the diagnosis.


def reported_mistake() -> Mistake | None:
    """Reads the note of sim/findings/debugger.hpp."""
    try:
        note = gdb.parse_and_eval("*(char **) &manygpu_debugger_note")
    except gdb.error:
        return None  # The simulator is not loaded.
    if not note:
        return None
    when, *lines = note.string(errors="replace").splitlines()
    sides: dict[Place, str] = {}
    for line in lines:
        action, _, place = line.partition("\t")
        path, _, number = place.rpartition(":")
        sides.setdefault((os.path.realpath(path), int(number)), action)
    return Mistake(when == "held back", when == "elsewhere", sides)


def show_mistake(mistake: Mistake, frames: list[gdb.Frame]) -> None:
    places = [] if mistake.held_back else [place_of(frame) for frame in frames]
    gone = [place for place in mistake.sides if place not in places]
    if len(gone) == len(mistake.sides) and (mistake.held_back or not kernel_frame(frames)):
        print("The simulator found this mistake late, so the frame that made it no longer exists.")
        if best_frame(frames):
            print("This is where the program is now.\n")
    if best := best_frame(frames):
        show_frame(best, frames)
    if gone:
        print("\nThese lines of the diagnosis have no frame to show, and so no variables:")
        for place in gone:
            print(f"  {shown(place)} ({mistake.sides[place]})")
            show_source(place, context=0)
        if JOB:
            print(f"To stop at one, quit, and add BREAK={shown(gone[0])} to the command.")
        else:
            print(f"To stop at one, type `break {shown(gone[0])}` and then `run`.")


# ---- Where to stop ----


class Stop(gdb.Breakpoint):
    """A breakpoint that the student neither sees nor deletes."""

    def __init__(self, function: str) -> None:
        super().__init__(function, internal=True)
        self.silent = True


class Exit(Stop):
    """A mistake, a failed CHECK or unit test and an open todo print a message, then come here."""

    def stop(self) -> bool:
        return reported_mistake() is not None or best_frame(stack()) is not None


class Suspicion(Stop):
    """The simulator holds some mistakes back, since what follows may explain them. Once one has
    been reported, a second run can stop at its access, because runs are repeatable.
    """

    process: int | None = None
    latest: tuple[int, list[Place]] | None = None
    guilty: tuple[int, list[Place]] | None = None
    count = 0

    def stop(self) -> bool:
        if self.process != gdb.selected_inferior().pid:
            self.process, self.count = gdb.selected_inferior().pid, 0
        self.count += 1
        self.latest = (self.count, [place_of(frame) for frame in stack()])
        return self.latest == self.guilty


class Session:
    def __init__(self) -> None:
        Exit("_exit")
        Stop("MPI_Abort")
        Stop("__manygpu::abi::abort_kernel")  # A failed assert in a kernel, or __trap.
        self.suspicion = Suspicion("manygpu_debugger_suspicion")
        self.event: gdb.StopEvent | None = None  # Why the program has stopped, unless it has ended.
        self.status: int | None = None
        gdb.events.stop.connect(self.note_stop)
        gdb.events.exited.connect(self.note_exit)
        gdb.frame_filters[OwnFrames.name] = OwnFrames()

    def note_stop(self, event: gdb.StopEvent) -> None:
        self.event = event

    def note_exit(self, event: gdb.ExitedEvent) -> None:
        self.event, self.status = None, getattr(event, "exit_code", None)

    def stopped_by_student(self) -> bool:
        """At a breakpoint of their own, or after a step."""
        ours = any(isinstance(hit, Stop) for hit in getattr(self.event, "breakpoints", []))
        return not ours and not isinstance(self.event, gdb.SignalEvent)

    def show(self) -> None:
        print()
        frames = select_thread(prefer_kernel=getattr(self.event, "stop_signal", "") == "SIGINT")
        mistake = reported_mistake()
        if mistake:
            show_mistake(mistake, frames)
        elif best := best_frame(frames):
            show_frame(best, frames)
        else:
            print("None of your functions is running. `backtrace -no-filters` shows what is.")

    def can_replay(self) -> bool:
        """If so, the next run stops at the access that has been reported late."""
        mistake = reported_mistake() if self.event else None
        if JOB or not mistake or not mistake.held_back:
            return False
        self.suspicion.guilty = self.suspicion.latest
        return True

    def on_later_stop(self, _event: gdb.StopEvent) -> None:
        if self.can_replay():
            print("\nThe simulator found this late. Type `run` to stop at the access.")
        elif not self.stopped_by_student():
            self.show()

    def take_the_commands(self, job: str) -> None:
        """Returns in the first process of a job that stops. The others end when that one does."""
        stopped = os.path.join(job, "stopped")
        # The guilty process goes first. This one must stay, or the launcher would end them all.
        if (mistake := reported_mistake()) and mistake.elsewhere:
            deadline = time.monotonic() + 30
            while not os.path.exists(stopped) and time.monotonic() < deadline:
                time.sleep(0.02)
        turn = os.open(job, os.O_RDONLY)
        try:
            fcntl.flock(turn, fcntl.LOCK_EX | fcntl.LOCK_NB)
            os.mkdir(stopped)
        except (BlockingIOError, FileExistsError):
            try:
                if self.stopped_by_student():
                    gdb.execute("delete")
                    gdb.execute("continue")
                fcntl.flock(turn, fcntl.LOCK_EX)
            finally:
                gdb.execute("quit")
        os.dup2(os.open(os.path.join(job, "commands"), os.O_RDONLY), 0)

    def start(self) -> None:
        # Under clang++ they are empty objects. Elsewhere a macro would only hide a `dim3 blockDim`.
        if gdb.lookup_static_symbol("threadIdx"):
            for index, name in enumerate(BUILTINS):
                gdb.execute(f"macro define {name} (*__manygpu_builtins[{index}])")
        if os.environ.get("BREAK"):
            gdb.execute("break " + os.environ["BREAK"])
        gdb.execute("run")
        if self.can_replay():
            print("\nThe simulator found this late. gdb runs the program again, up to the access.")
            gdb.execute("run")

        if self.event:
            if JOB:
                self.take_the_commands(JOB)
            self.show()
            print("\nTry `print NAME`, `up`, `list` and `quit`. docs/debugging.md has more.")
        elif JOB:
            gdb.execute("quit")
        elif self.status is not None:
            print(f"\nThe program ended with status {self.status}. The simulator found no mistake.")
            print("To stop at a line, type `break main.cu:42` and then `run`. `quit` leaves gdb.")
        gdb.events.stop.connect(self.on_later_stop)


# gdb would complain about each of the functions above that is not loaded yet.
sessions: list[Session] = []
gdb.execute("python sessions.append(Session())", to_string=True)
sessions[0].start()
