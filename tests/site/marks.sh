#!/usr/bin/env bash
# usage: marks.sh CASE
# The assignment, the result files and the grader's own processes. No program is compiled here.
# shellcheck source=tests/site/class_harness.sh
source "$(dirname "$0")/class_harness.sh"

toy_lessons 01_toy 02_second
echo "// Another." >>tools/starters/02_second.cu
cp tools/starters/02_second.cu lessons/02_second/main.cu
mkdir ../temporary
export TMPDIR=$scratch/temporary SCRATCH=$scratch
stand_in simcc <<<'exit 1'

grade() { "$RUNNER" --simcc stand-ins/simcc grade --from class "$@"; }

nothing_is_left() { [[ -z $(ls -A "$TMPDIR") ]] || fail "left behind: $(ls -A "$TMPDIR")"; }

test_bad_input_is_refused_before_any_work() {
  hand_in ada_01.cu
  refused() {
    expect 2 grade "${@:2}"
    says "$1"
    never_says Checking
  }
  assign '"01", "07"' && refused 'assignment.json: there is no lesson "07"'
  assign '"01", 1' && refused "lessons has 01_toy twice"
  assign '' && refused "lessons takes a list of one lesson or more"
  assign 1 '"toy": [1]' && refused "the points of 01_toy must be .* for each exercise"
  assign 1 '"toy": [1, -1]' && refused "a number from 0"
  assign 1 '"2": [1, 1]' && refused "02_second has points, but is not in lessons"
  assign 1 '"1": [1, 1], "1": [2, 2]' && refused 'the key "1" is there twice'
  assign 1 '"1": [1, 1], "01": [2, 2]' && refused "points has 01_toy twice"
  assign 1 && sed -i 's/points/point/' assignment.json && refused 'unknown key "point"'
  echo '{"version": 2}' >assignment.json && refused "it has version 2"
  echo '{"version": 1}' | iconv -t UTF-16 >assignment.json && refused "must be saved as UTF-8"
  rm assignment.json
  refused "cannot read .*/none.json" --assignment none.json
  hide '"01": {"seed": [1]}' && refused 'hidden.json: 01_toy: unknown key "seed"' --hidden hidden.json
  hide '"01": {"seeds": [1]}' && refused "no run with a seed" --hidden hidden.json
  hide '"01": {}' && refused "neither runs nor seeds" --hidden hidden.json
  refused "must end in .xml" --junit out.json
  refused "none is not a folder" --gradescope none/results.json
  [[ ! -e grades && ! -e build/feedback ]] || fail "a refusal has written results"
}

test_nothing_earlier_is_lost() {
  hand_in ada_01.cu
  mkdir build/feedback
  echo "of release 1" | tee build/feedback/old.txt build/grade.csv day.csv >day.xml
  expect 0 grade
  says "The earlier build/feedback is kept in grades/1/.*kept in grades/2/"
  echo "Well done." >>build/feedback/ada.txt
  mv class/{ada,bo}_01.cu
  expect 0 grade --csv day.csv --junit day.xml
  says "The earlier day.csv is kept as .*day.kept-1.csv"
  [[ $(ls build/feedback/) == bo.txt ]] || fail "expected only the newest feedback"
  expect 2 grade --csv none/day.csv
  expect 0 make clean
  for file in grades/1/{feedback/old.txt,grade.csv} day.kept-1.{csv,xml}; do shows "$file" "of release 1"; done
  shows grades/2/feedback/ada.txt "Well done"
  cmp day.csv grades/3/grade.csv
}

test_no_student_is_lost_or_split_in_silence() {
  hand_in kim_01.cu
  sed '$a // More.' tools/starters/02_second.cu >class/kim_hw_02.cu
  hand_in ada_01.cu
  echo packed >class/cy.7z
  expect 0 grade
  says "cy: cannot use cy.7z: only zip and tar archives are read"
  says "kim_hw: may be the same student as kim\."
  never_says "ada: may be"
}

test_next_begins_with_what_is_assigned() {
  assign 2
  expect 0 manygpu next
  says "part of your assignment.*Next is 02_second"
}

test_missing_is_zero_and_unchecked_is_not() {
  assign '"01", "second"' '"second": [1.5, 2]'
  sed -i '1s/^/\xEF\xBB\xBF/; s/$/\r/' assignment.json
  hand_in ada_01.cu
  cp tools/starters/02_second.cu class/ada_02.cu
  mkdir class/bo
  echo "no zip" >class/cy.zip
  stand_in simcc <<<'echo "simcc: error: cannot write in the temporary folder" && exit 1'
  expect 0 grade --junit out.xml
  says "points 01 02 total ada \? 0 0\+\? bo 0 0 0 cy \? \? 0\+\? out of 20 3.5 23.5"
  shows build/grade.csv ",exported,from,notes,01_toy_points,02_second_points,total_points,max_points"
  says '"ada",.*,not checked,0,,23.5. "bo",.*,0,0,0,23.5. "cy",.*,not checked,not checked,,23.5'
  shows build/feedback/ada.txt "This is not final.*0 of 1.5 exercise 1: Double \(untouched\)"
  shows build/feedback/bo.txt "Total: 0 of 23.5 points.*\(not handed in\)"
  shows out.xml '<testsuites name="ManyGPU" tests="12" failures="6" errors="6">'
}

test_students_text_stays_text() {
  local name=$'=<b>&"]]>\e[2J\xff\xc2\x9b\xef\xbf\xbf\n*x*' file
  hand_in "$name/01.cu"
  stand_in simcc <<'END'
printf '</failure>]]><script>&amp;\0\1\033[2J\377\355\240\200\n' >&2 && exit 1
END
  expect 0 grade --junit out.xml
  never_says $'\e'
  expect 0 grade --from "class/$name" --gradescope results.json
  for file in out.xml results.json grades/1/grade.csv grades/1/feedback/*; do
    iconv -f UTF-8 -t UTF-32 "$file" >/dev/null || fail "$file is not UTF-8"
    ! LC_ALL=C grep -qaP '[\x00-\x09\x0b\x0c\x0e-\x1f]|\xc2\x9b|\xef\xbf\xbf' "$file" ||
      fail "$file has control characters"
  done
  in_csv grades/1/grade.csv "\"'=<b>&\"\"]]>"
  shows out.xml 'name="=&lt;b&gt;&amp;&quot;]]&gt;.*&lt;/failure&gt;]]&gt;&lt;script&gt;&amp;amp;'
  is_json results.json
  shows results.json '"output_format": "text", "test_output_format": "text", "test_name_format": "text"'
  says "</failure>]]><script>&amp;"
  never_says 'u001b|u0000'
  command -v xmllint >/dev/null || skip "xmllint is missing, so the XML was not parsed"
  expect 0 xmllint --noout out.xml
}

test_gradescope_takes_what_one_student_submits() {
  submitted() {
    expect 0 grade --gradescope results.json "${@:2}"
    is_json results.json
    shows results.json "$1"
  }
  submitted '"score": 0.0.*holds no .cu file.*"tests": \[\]'
  assign 2
  submitted '"name": "02_second", "status": "failed".*not handed in.*"max_score": 20'
  # The names tell nothing, or name a lesson that is not assigned.
  for name in main.cu homework1.cu; do
    echo "int main() {}" >"class/$name"
    submitted '"name": "02_second".*does not compile'
    submitted "does not compile" --from "class/$name"
    tar -czf work.tar.gz -C class "$name" && rm "class/$name"
    submitted "does not compile" --from work.tar.gz
  done
  assign '1, 2'
  submitted '"name": "01_toy".*does not compile.*"name": "02_second".*not handed in' --from work.tar.gz
  echo "no zip" >class/work.zip
  submitted 'not final.*the archive is damaged.*"all_checked": false.*"01_toy \(not checked\)"'
  never_says max_score
}

test_a_compiler_that_never_ends_and_a_worker_that_dies() {
  hand_in loops_01.cu 's/value += 1;/LOOPS/'
  hand_in dies_01.cu 's/value += 1;/DIES/'
  hand_in plain_01.cu
  # The worker is the compiler's parent.
  stand_in simcc <<'END'
grep -q LOOPS lessons/*/main.cu && exec sleep 100
grep -q DIES lessons/*/main.cu || exit 1
setsid sleep 100 &
echo $! >"$SCRATCH/orphan"
kill -KILL $PPID
END
  expect 0 grade --compile-limit 1
  says "dies \? 0\+\? loops 0 0 plain 0 0 .*dies: 01_toy was not checked: the process that checked it has died"
  shows build/feedback/loops.txt "the compiler was stopped after 1 s"
  has_ended ../orphan
  nothing_is_left
}

test_an_archive_cannot_fill_the_disk() {
  hand_in ada_01.cu
  truncate -s 20M huge && tar -czf class/bo.tar.gz huge
  expect 0 grade --memory-limit 16
  says "ada err .*bo.tar.gz: unpacking it wrote more than 16 MiB of files"
}

test_checks_run_side_by_side_on_cores_of_their_own() {
  (($(nproc) > 1)) || skip "there is only one core"
  hand_in ada_01.cu && hand_in bo_01.cu
  stand_in simcc <<'END'
grep Cpus_allowed_list /proc/self/status >>"$SCRATCH/cores"
until (($(wc -l <"$SCRATCH/cores") == 2)); do sleep 0.05; done
echo "met the other" && exit 1
END
  expect 0 grade --compile-limit 20
  for name in ada bo; do shows build/feedback/$name.txt "met the other"; done
  (($(sort -u ../cores | wc -l) == 2)) || fail "they share their cores"
}

test_an_interruption_leaves_nothing_behind() {
  local status=0
  hand_in ada_01.cu
  expect 0 grade
  stand_in simcc <<'END'
touch "$TMPDIR/litter"
setsid sleep 100 &>/dev/null &
echo $! >"$SCRATCH/orphan"
exec sleep 100
END
  # A job in the background would ignore Ctrl-C's signal.
  env --default-signal=INT "$RUNNER" --simcc stand-ins/simcc grade --from class &
  await . ../orphan
  kill -INT $!
  wait $! || status=$?
  ((status == 130)) || fail "expected to end by the signal, not with $status"
  has_ended ../orphan
  nothing_is_left
  shows build/feedback/ada.txt "does not compile"
  [[ ! -e grades/2 ]] || fail "half a grading was stored"
}

test_an_empty_handin_fails_the_workflow() {
  local command
  read -r -a command < <(sed -n 's/^ *- run: //p' "$project/.github/workflows/test.yml")
  expect 2 "${command[@]}"
  says "There is no assignment.json, and no lesson is edited"
  mkdir solutions
  expect 0 "${command[@]}" --dry-run
  says ctest\|run_tests
  assign 2
  expect 2 "${command[@]}"
  says "\(untouched\).*Total: 0 of 20 points Not finished: 02_second"
}

test_hidden_runs_stay_out_of_copies() {
  assign 1
  hide '"01": {"seeds": [1]}'
  mkdir docs && cp hidden.json docs/exam.txt && cp hidden.json tools/secret.json
  ln -s ../hidden.json docs/link.json
  expect 0 tools/course_files.sh files
  says "assignment.json"
  never_says "hidden.json|exam.txt|secret.json|link.json"
}

"test_$1"
