#!/usr/bin/env bash
# usage: endings.sh CASE
# How the tools end on a signal, at a time limit and on a full disk. Each function test_CASE is a test.
# shellcheck source=tests/course/harness.sh
source "$(dirname "$0")/harness.sh"

main=lessons/01_toy/main.cu
export TMPDIR=$scratch/temporary
mkdir "$TMPDIR"

# usage: toy STATEMENTS
# A lesson with unit tests, whose exercise 1 begins with these statements.
toy() {
  mkdir -p lessons/01_toy tools/{starters,unit_tests}
  ln -sf "$project/common" .
  ln -sf "$tests/toy/stand_in_kernel.h" tools/
  ln -sf "$project/tools/unit_tests/harness.h" tools/unit_tests/
  cp "$tests/toy/unit_tests.cu" tools/unit_tests/01_toy.cu
  cp "$tests/toy/edition2.json" lessons/01_toy/check.json
  "$RUNNER" starter "$tests/toy/edition2.cu" >tools/starters/01_toy.cu
  sed -e 's|^#include <cstdio>|#include "tools/stand_in_kernel.h"|' -e "s|return 2 \* value;|$1\n&|" \
    "$tests/toy/edition2.cu" >"$main"
}

# Gives the course a Makefile, and a build folder that is up to date.
with_make() {
  cp "$project"/tools/course.{mk,sh} tools/
  printf 'BACKEND = sim\ninclude tools/course.mk\n' >Makefile
  mkdir -p build/sim/bin
  touch build/sim/cmake_install.cmake
  ln -s "$RUNNER" "$SIMCC" build/sim/bin/
  printf '#!/bin/sh\n' >tools/installed.sh
  chmod +x tools/installed.sh
}

# usage: start COMMAND...
# In a session of its own, by which we know all that it starts.
start() {
  setsid env --default-signal "$@" &>"$scratch/log" &
  session=$!
  trap 'pkill -KILL --session "$session" || true; rm -rf "$scratch"' EXIT
}

# usage: states_are PATTERN
# Waits until the state of every process in the session, as ps shows it, matches.
states_are() {
  for ((tenths = 0; tenths < 50; ++tenths)); do
    [[ $(ps -o state= --sid "$session" | tr -d '\n') =~ ^$1*$ ]] && return
    sleep 0.1
  done
  fail "not all of these are in the state $1: $(ps -o state,args --sid "$session")"
}

nothing_is_left() {
  local files
  states_are Z
  files=$(find "$TMPDIR" -mindepth 1 && find . -path '*/checks/*' -o -name '*.part')
  [[ -z $files ]] || fail "these were left behind: $files"
}

# usage: interrupt SIGNAL alone|group
# A terminal signals the whole process group.
interrupt() {
  local status=0 target=$session
  [[ $2 == alone ]] || target=-$session
  kill "-$1" -- "$target"
  wait "$session" || status=$?
  output=$(<"$scratch/log")
  printf 'After SIG%s (%s):\n%s\n' "$1" "$2" "$output"
  ((status == 128 + $(kill -l "$1"))) || fail "it ended with status $status"
  nothing_is_left
}

# usage: interrupt_compiler COMMAND...
# The command must compile a file that includes endless.h, a pipe that never ends.
interrupt_compiler() {
  local signal whom
  mkfifo endless.h
  for signal in INT TERM HUP; do
    for whom in alone group; do
      start "$@"
      { interrupt $signal $whom; } 3>endless.h
    done
  done
}

test_interrupted_simcc() {
  echo '#include "endless.h"' >main.cu
  interrupt_compiler "$SIMCC" main.cu
}

# An nvcc that never gives its verdict.
endless_nvcc() {
  # shellcheck disable=SC2016 # The stand-in expands it.
  printf '#!/bin/sh\n[ "$1" = --version ] && exit\ntouch "$TMPDIR/tmpxft"\necho running >judging\nsleep 600\n' >nvcc
  chmod +x nvcc
}

test_interrupted_strict_check() {
  echo 'int main() {}' >main.cu
  endless_nvcc
  for whom in alone group; do
    rm -f judging
    SIMCC_NVCC=./nvcc start "$SIMCC" --strict main.cu
    await running judging
    interrupt TERM $whom
    [[ ! -e a.out ]] || fail "a program was built with no verdict"
  done

  # A build that fails does not wait for the verdict.
  echo 'int main() { oops }' >main.cu
  SIMCC_NVCC=./nvcc start "$SIMCC" --strict main.cu
  ! wait "$session" || fail "the build succeeded"
  nothing_is_left
}

test_runs_go_on_beside_the_strict_check() {
  toy "run_for_ever();"
  endless_nvcc
  SIMCC_NVCC=./nvcc start "$RUNNER" --simcc "$SIMCC" --time-limit 200 check 01
  await running judging
  await running running
  interrupt TERM alone

  # A build that fails does not wait for the verdict.
  toy oops
  SIMCC_NVCC=./nvcc start "$RUNNER" --simcc "$SIMCC" check 01
  ! wait "$session" || fail "the check passed"
  nothing_is_left
}

test_interrupted_compilation() {
  toy '\n#include "endless.h"'
  interrupt_compiler "$RUNNER" --simcc "$SIMCC" check 01
  [[ ! -e .manygpu/progress.json ]] || fail "a verdict was recorded"
}

test_interrupted_nvcc() {
  toy ""
  endless_nvcc
  start "$RUNNER" --nvcc ./nvcc check 01
  await running judging
  interrupt INT group
}

test_nvcc_builds_beside_the_simulated_runs() {
  toy "run_for_ever();"
  endless_nvcc
  start "$RUNNER" --simcc "$SIMCC" --nvcc ./nvcc --jobs 3 --time-limit 200 check 01
  await running judging
  await running running
  interrupt INT group

  # A file that fails on the simulator does not wait for nvcc, and leaves no program for the GPUs.
  toy "return 0;"
  sed -i 's|^sleep|touch build/cuda/bin/01_toy; &|' nvcc
  start "$RUNNER" --simcc "$SIMCC" --nvcc ./nvcc --jobs 3 check 01
  ! wait "$session" || fail "the check passed"
  nothing_is_left
  [[ ! -e build/cuda/bin/01_toy ]] || fail "half a program was left"
}

test_interrupted_grading() {
  toy "\n#include \"$PWD/endless.h\""
  mkdir -p handins/ada
  sed /stand_in_kernel/d "$main" >handins/ada/main.cu
  interrupt_compiler "$RUNNER" --simcc "$SIMCC" --from handins grade
}

test_interrupted_job() {
  toy ""
  printf '#!/bin/sh\necho running >running\nexec sleep 600\n' >job
  chmod +x job
  start "$RUNNER" --simcc "$SIMCC" --job ./job check 01
  await running running
  interrupt TERM alone
}

test_interrupted_scripts() {
  # Each script comes to one of these while it has its folder.
  mkdir -p stand-ins build/sim
  printf '#!/bin/sh\necho running >"%s/running"\nsleep 600\n' "$scratch" |
    tee stand-ins/{cmake,cp,mpirun} >/dev/null
  printf '#!/bin/sh\n' >stand-ins/gdb
  chmod +x stand-ins/*
  touch build/sim/CMakeCache.txt
  printf 'version = 1\nmodules = cuda\n' >site.conf

  script() {
    local how
    for how in "INT group" "HUP group" "TERM ${whom:-alone}"; do
      rm -f "$scratch/running"
      start env "PATH=$PWD/stand-ins:$PATH" "$project/tools/$1" "${@:2}"
      await running "$scratch/running"
      interrupt "${how% *}" "${how#* }"
    done
  }
  script package.sh build/sim "$TMPDIR"
  MANYGPU_RUNNER=$PWD/stand-ins/cp script handout.sh write "$TMPDIR/handout"
  script debug/gdb.sh --processes 2 stand-ins/gdb
  # shellcheck disable=SC2317 # The script calls it.
  module() { cmake; }
  export -f module
  MANYGPU_SITE=site.conf whom=group script site/shell.sh -c true
}

test_ignored_hangup_stays_ignored() {
  toy '\n#include "slow.h"'
  mkfifo slow.h
  start nohup "$RUNNER" --simcc "$SIMCC" check 01
  { pkill -HUP --session "$session"; } 3>slow.h
  wait "$session" || fail "the check did not go on: $(<"$scratch/log")"
}

test_closed_output_leaves_nothing() {
  echo '#error stop' >main.cu
  start bash -o pipefail -c '"$@" 2>&1 | true' - "$SIMCC" main.cu
  wait "$session" || true
  nothing_is_left
}

test_suspension_reaches_the_program() {
  toy "run_for_ever();"
  start "$RUNNER" --simcc "$SIMCC" --time-limit 200 check 01
  await running running
  kill -TSTP -- "-$session"
  states_are '[TZ]'
  kill -CONT -- "-$session"
  states_are '[RSZ]'
  interrupt TERM alone
}

test_time_limit_ends_all_that_was_started() {
  toy 'std::system("sleep 600");'
  start "$RUNNER" --simcc "$SIMCC" --time-limit 1 check 01
  wait "$session" || true
  expect 0 cat "$scratch/log"
  says "stopped after 1 s"
  nothing_is_left
}

note="note: the program was stopped while a kernel was running \[interrupted\] runs"
stand_in_note="$note main.cu:57 kernel spin \(block 0, thread 0\), GPU 2 If it never ends, look at the loop."

test_time_limit_shows_the_note() {
  toy "run_for_ever();"
  expect 1 manygpu --time-limit 2 check 01
  says "Failed: the unit test of exercise 1.*$stand_in_note Exercise 1: .*stopped after 2 s"
  toy "if (value == 21) run_for_ever();"
  expect 1 manygpu --time-limit 2 check 01
  says "Failed: the whole toy.*$stand_in_note Exercise 1 or 2: .*stopped after 2 s"
}

test_ctrl_c_shows_the_note() {
  toy "run_for_ever();"
  with_make
  start make 01 TIME_LIMIT=200
  await running running
  interrupt INT group
  says "$stand_in_note"
  never_says "noise|newline"
}

test_endless_kernel_is_named() {
  local main=lessons/04_reduce/main.cu line
  lay_out 04_reduce
  # The distance stays at 1.
  sed 's|distance /= 2) {|distance = (distance + 1) / 2) {}\n  for (int distance = 0; false;) {|' \
    "$project/solutions/04_reduce/main.cu" >"$main"
  line=$(grep -n 'distance + 1' "$main" | cut -d : -f 1)
  expect 1 manygpu --time-limit 5 check 04
  says "Exercise 2: The program was stopped after 5 s"
  says "$note $main:$line kernel [^ ]+ \(block [0-9]+, thread [0-9]+\), GPU [0-9]"
}

# usage: on_small_disk MOUNT_OPTIONS COMMAND...
# Runs the command with a small disk as its temporary folder, and names what it leaves there.
on_small_disk() {
  # shellcheck disable=SC2016 # The inner shell expands it.
  unshare --map-root-user --mount sh -c 'mount -t tmpfs -o "$0" tmpfs "$TMPDIR" || exit
    "$@"; status=$?; find "$TMPDIR" -mindepth 1 -printf "left behind: %p\n"; exit $status' "$@"
}

require_small_disk() { on_small_disk size=4k true || skip "this user cannot mount a tmpfs"; }

says_full() {
  says "cannot write in the temporary folder $TMPDIR: No space left on device Set TMPDIR"
  never_says "left behind"
}

test_full_disk_in_each_step_of_simcc() {
  local limit amount
  require_small_disk
  echo 'int main() {}' >main.cpp
  # With each further block or file, simcc gets further.
  for limit in nr_blocks nr_inodes; do
    for ((amount = 1; ; ++amount)); do
      ((amount < 50)) || fail "simcc never succeeds"
      output=$(on_small_disk "$limit=$amount" "$SIMCC" -MD main.cpp 2>&1) && break
      echo "$limit=$amount: $output"
      says_full
    done
    ((amount > 4)) || fail "the disk was never full"
  done
}

# The preprocessor gives another reason here.
test_full_disk_in_a_long_output() {
  require_small_disk
  echo 'int main() {}' >main.cu
  expect 1 on_small_disk size=16k "$SIMCC" main.cu
  says_full
}

test_full_disk_under_the_output() {
  require_small_disk
  echo 'int main() {}' >main.cpp
  expect 1 on_small_disk nr_blocks=1 env "TMPDIR=$PWD" "$SIMCC" main.cpp -o "$TMPDIR/main"
  says "cannot write $TMPDIR/main: No space left on device"
  never_says TMPDIR
}

test_full_disk_is_not_the_students_fault() {
  require_small_disk
  toy ""
  with_make
  expect 2 on_small_disk size=64k make 01
  says_full
  says "Your file is not the cause. Not checked.*Error 77"
  never_says "does not compile"
  [[ ! -e .manygpu/progress.json ]] || fail "a verdict was recorded"

  printf '#!/bin/sh\necho "cicc: No space left on device"\nexit 1\n' >nvcc
  chmod +x nvcc
  expect 77 "$RUNNER" --nvcc ./nvcc check 01
  says "The disk that holds build/ is full.*Your file is not the cause"

  expect 1 on_small_disk nr_blocks=1 "$project/tools/setup.sh" sim
  says_full
}

test_missing_temporary_folder() {
  toy ""
  TMPDIR=$PWD/lost expect 77 manygpu check 01
  says "temporary folder $PWD/lost: No such file or directory Set TMPDIR"
}

"test_$1"
