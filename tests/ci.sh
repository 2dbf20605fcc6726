#!/usr/bin/env bash
# usage: ci.sh CASE
# Which tests are skipped, which run side by side, and which are sampled, in a toy project. Runs the function test_CASE.
# shellcheck source=tests/course/harness.sh
source "$(dirname "$0")/course/harness.sh"
unset MANYGPU_SKIP COMMIT ONE_IN ONLY

# usage: program NAME BODY
program() { printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1"; }

# usage: toy_project <TESTS
toy_project() {
  program passes 'echo PASS'
  program refuses 'echo "cannot run here: it says so"; exit 77'
  {
    echo "cmake_minimum_required(VERSION 3.22)
          project(Toy NONE)
          enable_testing()
          set(PROJECT_SOURCE_DIR [[$project]])
          set(CMAKE_RUNTIME_OUTPUT_DIRECTORY [[$PWD]])
          include([[$project/cmake/testing.cmake]])"
    cat
  } >CMakeLists.txt
  expect 0 cmake -B build
}

run_tests() { "$project/tools/run_tests.sh" build "$@"; }

# Prints the names in the sample of this commit.
sample_of() { COMMIT=$1 ONE_IN=12 "$project/tests/sample.sh" build -N | sed -n 's/^ *Test *#[0-9]*: //p'; }

test_a_wrong_77_fails() {
  program script ". '$project/tests/course/harness.sh'; expect 0 '$PWD/refuses'"
  toy_project <<END
manygpu_add_test(program refuses)
manygpu_add_test(managed refuses LABELS managed)
add_test(NAME bare COMMAND [[$PWD/refuses]])
add_test(NAME script COMMAND bash [[$PWD/script]])
add_test(NAME json COMMAND cmake [[-DPROGRAM=$PWD/refuses]] -P [[$project/tests/expect_json.cmake]])
manygpu_allow_skip(bare)
manygpu_allow_skip(script)
manygpu_allow_skip(json)
END
  expect 8 run_tests
  says "5 tests failed out of 5"
  says "this machine has all that the test needs"
  never_says "[Ss]kipped"

  MANYGPU_SKIP=managed expect 8 run_tests
  says "4 tests failed out of 5"
  says "1 of these 5 tests were skipped, and have not passed: managed: MANYGPU_SKIP forbids"
}

test_the_probe_decides_on_hardware() {
  # shellcheck disable=SC2016  # The probe expands these.
  program probe '[ "$1" != "$LACKING" ] || echo "no $1 here"'
  toy_project <<END
set(MANYGPU_NEEDS_PROBE [[$PWD/probe]])
manygpu_add_test(plain refuses)
manygpu_add_test(direct refuses NEEDS peers)
manygpu_add_test(help passes)
manygpu_add_test(refusal refuses STATUS 77 PRINTS "says so")
manygpu_leave_out(part "its library is missing")
END
  LACKING=gpu expect 0 run_tests
  says "3 of these 5 .* plain and 1 more: no gpu here part: its library is missing"
  LACKING=peers expect 8 run_tests
  says "direct: no peers here"
  says "plain \(Failed\)"

  rm probe
  LACKING=gpu expect 8 run_tests
  says "2 tests failed"
}

# usage: runs_beside TEST
# Prints the most tests that ran at once with this one, itself included.
runs_beside() { sort -n "seen_by_$1" | tail -n 1; }

test_gpus_are_shared_by_slots() {
  mkdir -p running build/bin
  program build/bin/gpu_slots 'echo 4'
  program counts "cd '$PWD'; touch running/\$1; for i in 1 2 3; do sleep 0.1; ls running | wc -l; done >seen_by_\$1
                  rm running/\$1; echo PASS"
  toy_project <<'END'
foreach(n RANGE 1 6)
  manygpu_add_test(small_${n} counts ARGS small_${n} --size 1)
endforeach()
manygpu_add_test(default_size counts ARGS default_size)
manygpu_add_test(alone counts ARGS alone --size 1)
manygpu_share_gpus(alone ALONE)
END
  expect 0 run_tests -j 16
  says "in parallel: 4 "
  (($(runs_beside default_size) == 1 && $(runs_beside alone) == 1)) || fail "a test that needs room had company"
  (($(sort -n seen_by_small_* | tail -n 1) <= 4)) || fail "more tests ran than there are slots"
}

many_tests() {
  toy_project <<'END'
foreach(n RANGE 1 48)
  manygpu_add_test(full_${n} passes LABELS full)
  manygpu_add_test(quick_${n} passes LABELS fuller)
endforeach()
manygpu_add_test(long passes LABELS full long)
manygpu_add_test(setup passes)
set_tests_properties(setup PROPERTIES FIXTURES_SETUP built)
set_tests_properties(full_1 PROPERTIES FIXTURES_REQUIRED built)
END
}

test_every_full_test_gets_its_turn() {
  local commit sample
  many_tests
  for commit in {1..70}; do
    sample=$(sample_of "$commit")
    (($(grep -c ^full_ <<<"$sample") == 4)) || fail "not a twelfth: $sample"
    [[ $(grep -x -e full_1 -e setup <<<"$sample" | sort | xargs) =~ ^(full_1 setup)?$ ]] ||
      fail "a test and its fixture are not chosen together: $sample"
    grep -vx setup <<<"$sample" >>chosen
  done
  ! grep -v ^full_ chosen || fail "a quick or a long test was chosen"
  (($(sort -u chosen | wc -l) == 48)) || fail "some were never chosen"
  [[ $(sample_of 0123abc) == "$(sample_of 0123abcdef)" ]] || fail "a short hash chooses another sample"
}

test_a_sample_needs_no_git_and_can_fail() {
  local first
  many_tests
  mkdir -p exported/{lessons,tests,tools}
  cp "$project"/tests/sample.sh exported/tests/
  cp "$project"/tools/{course_files,run_tests}.sh exported/tools/
  expect 0 exported/tests/sample.sh build
  says "100% tests passed"
  first=${output%%$'\n'*}
  expect 0 exported/tests/sample.sh build
  says "$first"

  echo "another version" >exported/README.md
  cp refuses passes
  expect 8 exported/tests/sample.sh build
  never_says "$first"
  ONLY=nothing expect 2 exported/tests/sample.sh build
}

# A test with this property would be skipped on the word of the program under test.
test_no_test_is_skipped_by_its_status() {
  ! grep -rnE --include=CMakeLists.txt --include='*.cmake' 'SKIP_(RETURN_CODE|REGULAR_EXPRESSION)' \
    "$project"/{CMakeLists.txt,tests} || fail "use manygpu_allow_skip"
}

"test_$1"
