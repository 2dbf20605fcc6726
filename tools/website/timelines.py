"""usage: timelines.py full|handout BIN_FOLDER LESSONS_FOLDER

Runs each lesson's solution on the simulator, and draws the run as timeline.html in the lesson's folder.
The command that draws the same run goes into timeline.txt, for the caption.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

LAUNCH = Path(__file__).resolve().parents[1] / "launch.sh"

# At their default sizes these take seconds to run, make a page of megabytes, or have too many lanes.
FLAGS = {
    "06_peer": "--gpus 2 --size 128",
    "08_managed_hints": "--size 64K",
    "10_cg_host": "--size 1K",
    "19_nvshmem": "--size 32",
    "20_hip": "--size 100K",
}


def run(command: list[str | Path], folder: Path) -> str:
    # Neither the author's settings nor the number of cores may reach a page.
    environment = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH", "HOME", "TMPDIR") if name in os.environ}
    environment |= {"OMP_NUM_THREADS": "4", "MANYGPU_SIM": "trace=trace.json"}
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=600)
    if result.returncode != 0:
        sys.exit(f"error: {' '.join(map(str, command))} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def prepare_for_publishing(trace: Path, with_source: bool) -> None:
    """Takes out the folder in which the course was built, and the quoted lines unless they are wanted."""
    text = trace.read_text(encoding="utf-8")
    if top := re.search(r'"(/[^"]*/)solutions/\w+/main\.cu"', text):
        text = text.replace(top[1], "")
    contents = json.loads(text)
    if not with_source:
        contents["otherData"]["source"] = {}
    trace.write_text(json.dumps(contents), encoding="utf-8")


def draw(lesson: Path, uses_mpi: bool, binaries: Path, with_source: bool) -> None:
    program = binaries / f"{lesson.name}_solution"
    if not program.exists():
        print(f"{lesson.name} gets no timeline, since it cannot be built here; make doctor says why")
        return
    flags = FLAGS.get(lesson.name, "")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run([*([LAUNCH] if uses_mpi else []), program, *flags.split()], folder)
        for trace in folder.glob("trace*.json"):
            prepare_for_publishing(trace, with_source)
        run([binaries / "manygpu-timeline", "trace.json", lesson / "timeline.html"], folder)
    arguments = f" ARGS='{flags}'" if flags else ""
    (lesson / "timeline.txt").write_text(f"make timeline L={lesson.name[:2]}{arguments}")


def main(form: str, binaries: Path, lessons: Path) -> None:
    for line in run([binaries / "manygpu", "list"], lessons.parent).splitlines():
        place, *_, needs = line.split(":")
        if "/" not in place:  # The timeline of a project or a hunt is for the student to make.
            draw(lessons / place, "mpi" in needs.split(","), binaries, with_source=form == "full")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
