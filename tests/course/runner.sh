#!/usr/bin/env bash
# usage: runner.sh CASE
# The runner's commands, on a course of three toy lessons. Each function test_CASE is a test.
# shellcheck source=tests/course/harness.sh
source "$(dirname "$0")/harness.sh"

main=lessons/01_toy/main.cu
progress=.manygpu/progress.json

mkdir -p tools/starters
ln -s "$project/common" common
for lesson in 01_toy 02_elective 03_last; do
  mkdir -p "lessons/$lesson"
  cp "$tests"/toy/{check.json,hints.md} "lessons/$lesson/"
  "$RUNNER" starter "$tests/toy/main.cu" >"tools/starters/$lesson.cu"
  cp "tools/starters/$lesson.cu" "lessons/$lesson/main.cu"
done
sed -i 's/"core": true/"core": false/' lessons/02_elective/check.json

# usage: write EXERCISE STATEMENT
write() { sed -i "s|todo($1);|$2|" "$main"; }
solve() { cp "$tests/toy/main.cu" "lessons/$1/main.cu"; }
as_on_windows() { sed -i -e '1s/^/\xEF\xBB\xBF/' -e 's/$/\r/' "$@"; }

# usage: on_a_terminal [NAME=VALUE...]
on_a_terminal() {
  # shellcheck disable=SC2016 # The shell that `script` starts expands it.
  env -u NO_COLOR TERM=xterm "$@" script --quiet --return --command '"$RUNNER" progress' /dev/null
}

test_core_path_then_electives() {
  expect 0 manygpu next
  says "Next is 01_toy.*make 01"
  solve 01_toy
  expect 0 manygpu check
  expect 0 manygpu next
  says "Next is 03_last"
  solve 03_last
  expect 0 manygpu check 3
  expect 0 manygpu next
  says "The core path is finished.*Next is 02_elective"
  echo "// a note" >>"$main"
  expect 0 manygpu progress
  says "2 of 2 finished 01_toy passed; edited since 03_last passed Electives: 0 of 1 finished"
}

test_hints_follow_the_student() {
  expect 0 manygpu hint
  says "exercise 1: Double Hint 1 of 3: Nudge Think of twins"
  never_says "Multiply"
  expect 0 manygpu hint
  says "Hint 2 of 3: Approach Multiply"
  expect 0 manygpu hint
  says "Hint 3 of 3: Nearly the answer ## not a heading That is the last"
  expect 0 manygpu hint
  says "twins.*Multiply.*not a heading"
  write 1 "value *= 2;"
  expect 0 manygpu hint
  says "exercise 2: Add Hint 1 of 3: Nudge One more"
  expect 2 manygpu hint --exercise 3
  says "has exercises 1 to 2"
  expect 2 manygpu hint --exercise two
  says 'whole number.*"two"'
}

test_reset_keeps_every_version() {
  expect 2 manygpu reset
  says "name a lesson"
  for version in 1 2; do
    printf 'version %s\r\n' "$version" >"$main"
    expect 0 manygpu reset 01
    cmp "$main" tools/starters/01_toy.cu
  done
  expect 0 manygpu reset 01
  never_says "kept"
  printf 'version 1\r\nversion 2\r\n' | cmp - <(cat lessons/01_toy/main.kept-*.cu)

  rm "$main"
  expect 2 manygpu check 01
  says "is missing.*make reset L=01"
  expect 0 manygpu reset 01
  cmp "$main" tools/starters/01_toy.cu

  echo "my work" >"$main"
  rm tools/starters/01_toy.cu
  expect 2 manygpu reset 01
  grep -q "my work" "$main"
}

test_solution_is_a_difference() {
  expect 2 manygpu solution 01
  says "has no solution of 01_toy"
  mkdir -p solutions/01_toy
  cp "$tests/toy/main.cu" solutions/01_toy/
  expect 0 manygpu solution 01
  says "- todo\(1\); \+ value \*= 2;"
  solve 01_toy
  as_on_windows "$main"
  expect 0 manygpu solution 01
  says "the same as the solution"
}

test_names_of_a_lesson() {
  for name in 3 03 03_last last lessons/03_last/main.cu; do
    expect 0 manygpu reset "$name"
    says "lessons/03_last/main.cu is a fresh starter"
  done
  for name in 30 03_toy -3 ..; do
    expect 2 manygpu reset -- "$name"
    says "there is no lesson \"$name\".*01_toy"
  done
}

test_files_from_windows() {
  as_on_windows lessons/01_toy/*
  expect 0 manygpu progress
  says "01_toy not started"
  expect 0 manygpu hint
  says "Nudge Think of twins. Ask"
  solve 01_toy
  as_on_windows "$main"
  expect 0 manygpu check 01
}

test_compiler_error() {
  write 1 "value *= two;"
  expect 1 manygpu check 01
  says "lessons/01_toy/main.cu:9:[0-9]+: error.*does not compile"
}

test_crash() {
  write 1 "std::abort();"
  write 2 ""
  expect 1 manygpu check 01
  says "Exercise 1 or 2: The program crashed: Aborted"
}

test_endless_loop() {
  write 1 'for (;;) std::puts("again");'
  write 2 ""
  expect 1 manygpu --time-limit 1 check 01
  says "Exercise 1 or 2: .*stopped after 1 s"
  (($(wc -l <<<"$output") < 100)) || fail "the loop's output was not cut short"
}

test_early_exit_is_no_pass() {
  write 1 "return 0;"
  write 2 ""
  expect 1 manygpu check 01
  says "ended with status 0, before it had an answer"
}

test_environment_is_ignored() {
  solve 01_toy
  MANYGPU_SIM=nonsense CUDA_VISIBLE_DEVICES=-1 expect 0 manygpu check 01
}

test_a_file_without_unit_tests_is_judged_as_nvcc_would() {
  solve 01_toy
  echo '__global__ void kernel() { throw 1; }' >>"$main"
  SIMCC_NVCC=none expect 1 manygpu check 01
  says "cannot throw or catch exceptions.*not valid CUDA.*does not compile"
}

test_missing_figure_fails() {
  solve 01_toy
  sed -i 's|\*/kernels|*/kernals|' lessons/01_toy/check.json
  expect 1 manygpu check 01
  says "Kernels on GPU 0: no figure"
}

test_hardware() {
  # Stands in for nvcc. It finds no use for the simulator's report.
  ln -s "$SIMCC" nvcc
  solve 01_toy
  for jobs in 1 3; do
    expect 0 manygpu --nvcc ./nvcc --jobs $jobs check 01
    says "1 of 1 runs passed on the simulator. 1 of 1 runs passed on the hardware. Passed"
  done
  [[ build/cuda/bin/01_toy -ot $main ]] || fail "CMake would take the check's program for its own"
  expect 0 "$RUNNER" --nvcc ./nvcc check 01
  says "Right answer; technique not checked"
  expect 0 manygpu progress
  says "01_toy right answer, technique not checked"

  cp tools/starters/01_toy.cu "$main"
  write 1 'std::fputs("cannot run here: no GPU", stderr); return 77;'
  write 2 ""
  expect 77 "$RUNNER" --nvcc ./nvcc check 01
  says "cannot run here: no GPU.*Not checked"
}

test_runs_on_gpus_go_side_by_side() {
  local check=("$RUNNER" --nvcc ./nvcc --jobs 4 check 01)
  solve 01_toy
  sed -i 's/"runs": \[/&{"name": "first", "gpus": 1, "exercises": [1], "if_wrong": "Look."},/' lessons/01_toy/check.json
  # Each run of this program ends only when the other has begun.
  cat >nvcc <<'END'
#!/bin/sh
cat >build/cuda/bin/01_toy <<'PROGRAM'
#!/bin/sh
touch begun.$$
until [ "$(ls begun.* | wc -l)" = 2 ]; do sleep 0.05; done
echo '{"lesson": "01_toy", "pass": true, "value": 43}'
PROGRAM
chmod +x build/cuda/bin/01_toy
END
  mkdir -p build/cuda/bin
  printf '#!/bin/sh\ncat slots\n' >build/cuda/bin/gpu_slots
  chmod +x nvcc build/cuda/bin/gpu_slots

  echo 2 >slots
  expect 0 "${check[@]}"
  says "2 of 2 runs passed on the hardware"

  rm begun.*
  echo 1 >slots
  expect 1 "${check[@]}" --time-limit 1
  says "stopped after 1 s"

  # Two jobs of NVSHMEM on one GPU would fail at their start.
  command -v mpirun >/dev/null || skip "MPI is missing"
  rm begun.*
  echo 8 >slots
  cp "$project/tools/launch.sh" tools/
  mkdir -p build/cuda/flags
  touch build/cuda/flags/01_toy.txt
  sed -i -E 's/"version": [0-9]+/"version": 4, "needs": ["mpi"], "libraries": ["nvshmem"]/; s/"gpus": [0-9]+/"gpus": 1/' \
    lessons/01_toy/check.json
  expect 1 "${check[@]}" --time-limit 2
  says "stopped after 2 s"
}

test_a_missing_library_is_no_fault_of_the_file() {
  solve 01_toy
  sed -i 's/"title"/"libraries": ["cusolver"], &/' lessons/01_toy/check.json
  expect 77 manygpu check 01
  says "the simulator does not have this library.*Your file is not the cause"
  sed -i 's/cusolver/nvshmem/' lessons/01_toy/check.json
  expect 77 "$RUNNER" --nvcc false check 01
  says "Not run on GPUs, since NVSHMEM has not been looked for .NVSHMEM_HOME"
  mkdir -p build/cuda
  echo "01_toy the library nvshmem is missing" >build/cuda/left_out.txt
  expect 77 "$RUNNER" --nvcc false check 01
  says "since the library nvshmem is missing. To look again: make configure"
}

test_damaged_progress_is_set_aside() {
  mkdir .manygpu
  local number=0
  for contents in "" '{"version": 1, "lat' "[]" '{"version": 1, "latest": "", "lessons": 3}'; do
    printf %s "$contents" >"$progress"
    expect 0 manygpu progress
    says "was damaged.*0 of 2 finished"
    ((++number))
    printf %s "$contents" | cmp - ".manygpu/progress.damaged-$number.json"
  done
}

test_later_progress_is_left_alone() {
  mkdir .manygpu
  echo '{"version": 2}' >"$progress"
  expect 2 manygpu hint
  says "has version 2"
  grep -qx '{"version": 2}' "$progress"
}

# The other compiler is never started, so it need not exist.
test_each_language_has_its_gpus() {
  solve 01_toy
  expect 0 manygpu --hipcc no-hipcc check 01
  says "1 of 1 runs passed on the simulator. This lesson is in CUDA, so .* simulator only.* Passed"
  expect 2 manygpu --hipcc no-hipcc --arch 90 check 01
  says "ARCH names 90, but AMD's architectures have names such as gfx90a"
  sed -i 's/"runs"/"language": "hip", &/' lessons/01_toy/check.json
  expect 77 "$RUNNER" --nvcc no-nvcc check 01
  says "This lesson is in HIP, so under BACKEND=cuda it is checked on the simulator only.* Not checked"

  # Stands in for hipcc, and its program for a lesson that has passed.
  cat >hipcc <<'END'
#!/usr/bin/env bash
echo "HIP_PLATFORM=$HIP_PLATFORM $*"
printf '#!/bin/sh\necho "$ANSWER"\n' >"${*: -1}" && chmod +x "${*: -1}"
END
  chmod +x hipcc
  export ANSWER='{"lesson": "toy", "value": 43, "pass": true}'
  expect 0 "$RUNNER" --hipcc ./hipcc --arch "gfx942;gfx1100" check 01
  says "HIP_PLATFORM=amd .*--offload-arch=gfx942 --offload-arch=gfx1100 -x hip $main -o build/hip/bin/01_toy"
  says "1 of 1 runs passed on the hardware. Right answer"

  sed -i 's/echo ".ANSWER"/echo "cannot run here: no GPU" >\&2; exit 77/' hipcc
  expect 77 "$RUNNER" --hipcc ./hipcc --arch gfx90a check 01
  says "No run was completed on the hardware. cannot run here: no GPU Not checked"
}

test_bad_check_is_refused() {
  refused() {
    sed "$1" "$tests/toy/check.json" >lessons/01_toy/check.json
    expect 2 manygpu check 01
    says "lessons/01_toy/check.json: .*$2"
  }
  refused 's/"version": 1/"version": 6/' "has version 6"
  refused 's/"runs"/"language": "sycl", &/' 'unknown language "sycl"'
  refused 's/"runs"/"short_path": [3], &/' "there is no exercise 3"
  refused 's/"runs"/"unit_tests": [{"exercise": 1, "gpus": 1, "if_wrong": ""}], &/' \
    "no unit test names exercise 2"
  refused 's/at_most/at_mots/' 'unknown key "at_mots"'
  refused 's/"at_most": 0,//' "needs either equals"
  refused 's/"exercise": 2/"exercise": 3/' "there is no exercise 3"
  refused 's/\[1, 2\]/[1]/' "no run names exercise 2"
  refused 's|answer/value|value|' "neither answer/ nor report/"
  refused 's/"gpus": 2,/"gpus": 2/' "line 8"
  refused 's/"runs"/"dimensions": 0, &/' "dimensions must be a number from 1 to 4, not 0"
  refused 's/"runs"/"divides_work": "no", &/' 'divides_work must be true or false, not "no"'
  refused 's/"runs"/"libraries": "cufft", &/' "libraries must be a list of quoted strings"
  refused 's/"at_most": 0/"at_most": "0"/' 'at_most must be a number, not "0"'
  refused 's/\[1, 2\]/["1"]/' "exercises must be a list of numbers"
  refused '/"title"/d' 'the key "title" is missing'
}

test_colour() {
  local escape=$'\033'
  expect 0 manygpu progress
  never_says "$escape"
  command -v script >/dev/null || skip "there is no \`script\` to make a terminal"
  expect 0 on_a_terminal
  says "$escape"
  expect 0 on_a_terminal NO_COLOR=1
  never_says "$escape"
}

test_watch() {
  touch log
  "$RUNNER" --simcc "$SIMCC" watch >log &
  watcher=$!
  trap 'kill "$watcher"; rm -rf "$scratch"' EXIT
  await "Watching" log
  solve 03_last
  await "Passed" log
  expect 0 cat log
  says "Checking 01_toy.*Exercise 1 open.*Checking 03_last.*Passed"
}

test_make_passes_text_as_text() {
  cp "$project"/tools/course.{mk,sh} tools/
  # A build folder that is up to date, with the tools under test.
  mkdir -p build/sim/bin fake
  touch build/sim/cmake_install.cmake
  ln -s "$RUNNER" "$SIMCC" build/sim/bin/
  ln -s "$(type -P true)" fake/cmake
  local course=(env "PATH=$PWD/fake:$PATH" MAKEFLAGS= make -f tools/course.mk BACKEND=sim)

  expect 2 "${course[@]}" 03
  says "Checking 03_last"
  expect 0 "${course[@]}" hint L=1 E=2
  says "01_toy, exercise 2"
  # shellcheck disable=SC2016 # Nobody is to expand it.
  expect 2 "${course[@]}" reset 'L=$(shell touch ran)`touch ran`"; touch ran'\'
  says 'there is no lesson "\$\(shell touch ran\)'
  [[ ! -e ran ]] || fail "the lesson's name was run as a command"
}

"test_$1"
