#!/usr/bin/env bash
# usage: without_runner.sh run|profile|sanitize BUILD_FOLDER LESSON [FLAGS...]
# Stands in for those commands of manygpu on a machine that has a CUDA Toolkit but no nlohmann-json,
# and so cannot build it. It knows the lessons, but no project or hunt.
set -euo pipefail
mode=$1 build=$2 wish=$3 flags=("${@:4}")

# A line for each lesson: its name, and what it needs.
lessons() { cmake -P tools/doctor/lessons.cmake 2>&1 | grep -v '^[^ ]*/'; }

# usage: start PROGRAM [TOOL...]
start() {
  local launcher=() reason
  if reason=$(grep -s "^$lesson " "$build/left_out.txt"); then
    echo "cannot run here: $lesson is left out: ${reason#* }" >&2
    return 77
  fi
  [[ " $needs " != *" mpi "* ]] || launcher=(tools/launch.sh)
  [[ -z $wish ]] || cmake --build "$build" --target "$1" || return
  "${launcher[@]}" "${@:2}" "$build/bin/$1" "${flags[@]}"
}

if [[ $mode == run && -z $wish ]]; then
  passed=0 skipped=0 failed=0
  while read -r -u 3 lesson needs; do
    output=$(start "${lesson}_solution" 2>&1) && status=0 || status=$?
    printf '%-22s ' "$lesson"
    case $status in
      0) sed -n '/^PASS/p' <<<"$output" && ((++passed)) ;;
      77) echo "skipped: ${output##*cannot run here: }" && ((++skipped)) ;;
      *) printf 'FAIL with exit status %d\n%s\n' "$status" "$output" && ((++failed)) ;;
    esac
  done 3< <(lessons)
  echo "$passed passed, $skipped skipped, $failed failed"
  exit $((failed > 0))
fi

while read -r -u 3 lesson needs; do
  [[ 0$wish == "${lesson%%_*}" || /$wish/ == */@("$lesson"|"${lesson%%_*}"|"${lesson#*_}")/* ]] || continue
  program=$lesson
  if [[ -d solutions/$lesson ]] && { [[ $mode == run ]] || cmp -s "lessons/$lesson/main.cu" "tools/starters/$lesson.cu"; }; then
    program+=_solution
  fi
  profile=$build/$program
  [[ " $needs " != *" mpi "* ]] || profile+=.%p
  case $mode in
    run) start "$program" ;;
    profile) start "$program" nsys profile "--trace=cuda,nvtx" --stats=true --force-overwrite=true -o "$profile" ;;
    *) start "$program" compute-sanitizer --tool memcheck --leak-check full --error-exitcode 1 ;;
  esac
  exit
done 3< <(lessons)
echo "error: there is no lesson \"$wish\". A project or a hunt requires the runner, which needs nlohmann-json." >&2
exit 2
