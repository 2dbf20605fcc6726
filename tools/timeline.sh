#!/usr/bin/env bash
# usage: timeline.sh BUILD_FOLDER LESSON [FLAGS...]
# Runs a lesson on the simulator, and writes its timeline to BUILD_FOLDER/timeline/NN_name.html.
# If the ranks are processes, that page shows them all.
# Succeeds if there is a page, whatever became of the run.
set -euo pipefail
shopt -s nullglob

refuse() {
  echo "timeline: $1" >&2
  exit 2
}

[[ -n ${2:-} ]] || refuse "name a lesson, as in: make timeline L=04"
[[ -f $1/CMakeCache.txt ]] || refuse "$1 is not a build folder; try: make build BACKEND=sim"
build=$(cd "$1" && pwd)
wanted=$2
shift 2

# Places in the trace are relative to where the program runs.
cd "$(dirname "$0")/.."

lesson=$(tools/find_lesson.sh "$wanted")
reason=$(grep -s "^$lesson " "$build/left_out.txt") && refuse "$lesson is left out: ${reason#* }"

program=$(tools/choose_program.sh "$lesson" "on the simulator")
cmake --build "$build" --target "$program" manygpu-timeline >/dev/null

mkdir -p "$build/timeline"
trace=$build/timeline/$lesson.json
page=$build/timeline/$lesson.html
rm -f "$trace" "$page" "$build/timeline/$lesson".*.{json,html}

run_traced() {
  local settings=${MANYGPU_SIM:+$MANYGPU_SIM,}
  # MANYGPU_SIM is split at commas, and the folder's name may have one.
  if grep -qs '"needs":.*"mpi"' "lessons/$lesson/check.json"; then
    MANYGPU_SIM=${settings}trace=$(realpath --relative-to=. "$trace") \
      tools/launch.sh "$build/bin/$program" "$@"
  else
    MANYGPU_SIM=${settings}trace=/dev/fd/3 "$build/bin/$program" "$@" 3>"$trace"
  fi
}

status=0
log=$build/timeline/$lesson.log
run_traced "$@" 2>&1 | tee "$log" || status=$?
open=$(sed -n 's/.*\(exercise [0-9]* is open\).*/\1/p; T; q' "$log")

# A process that crashed has left no trace, and any other's leads to the rest.
traces=("$build/timeline/$lesson".*.json)
if [[ -s $trace ]]; then traces=("$trace"); else rm -f "$trace"; fi
if ((${#traces[@]} == 0)); then
  if [[ -n $open ]]; then
    echo "timeline: $open, and the run ends there with nothing to draw." \
      "make ${lesson%%_*} lists all that are open." >&2
  else
    echo "timeline: the run ended with status $status before it wrote a trace." \
      "make ${lesson%%_*} helps to find the cause." >&2
  fi
  exit 1
fi
"$build/bin/manygpu-timeline" "${traces[0]}" "$page"
((status == 0)) || echo "The run ended with status $status${open:+, since $open}. The timeline shows it up to there."
echo "Open $page in a browser."

# Where the simulator does not see a program's MPI calls, its processes are no job, and share no clock.
for other in "$build/timeline/$lesson".*.json; do
  grep -q '"job":{' "$other" && continue
  "$build/bin/manygpu-timeline" "$other" "${other%.json}.html"
  echo "Another process has ${other%.json}.html."
done
