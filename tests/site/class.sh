#!/usr/bin/env bash
# usage: class.sh CASE
# Exports, the class's table and CSV, and checking handed-in lessons.
# shellcheck source=tests/site/class_harness.sh
source "$(dirname "$0")/class_harness.sh"

# usage: an_export STUDENT OUTCOME STANDINGS
an_export() {
  printf '{"version": 1, "student": "%s", "latest": "01_toy", "lessons": {"01_toy": ' "$1"
  printf '{"outcome": "%s", "exercises": [%s], "fingerprint": "0", "hints": [0, 2]}}}\n' "$2" "$3"
}

test_export_to_table() {
  toy_lessons 01_toy 02_second 03_third
  expect 0 make progress EXPORT=class/nobody.json
  solve 01_toy
  expect 0 make 01
  sed -i 's/todo(1);/value *= 2;/' lessons/0[23]*/main.cu
  expect 0 make hint L=02
  # shellcheck disable=SC2016 # Nobody is to expand it.
  expect 0 make progress EXPORT=class 'STUDENT=Zoë $(x) O'\''Neil'
  expect 0 make class FROM=class
  says "nobody \. \. \. 0 Zoë \\$\(x\) O'Neil ok 0-1/2 \? 1 02_second, exercise 2: open, 1 hint"
  says "Stuck: 1 at 02_second, exercise 2"
  in_csv build/class.csv "student,finished,stuck_at,exercise,state,hints,01_toy,02_second,03_third"
  in_csv build/class.csv "O'Neil\",1,02_second,2,open,1,passed,0 to 1 of 2,not checked,"
}

test_export_replaces_only_an_export() {
  toy_lessons 01_toy
  expect 0 manygpu progress --export me.json
  expect 0 manygpu progress --export me.json
  expect 2 manygpu progress --export lessons/01_toy/main.cu
  says "already exists, and is not an export"
  cmp lessons/01_toy/main.cu tools/starters/01_toy.cu
  expect 2 manygpu class --from class
  says "class is empty"
  expect 2 manygpu class --from . --csv Makefile
  says "must end in .csv"
  expect 2 make class
  says "as in: make class FROM="
}

# usage: export_from COURSE PATH
export_from() { expect 0 manygpu --course "$1" progress --export "$2" --student Sam; }

test_namesakes_keep_their_exports() {
  toy_lessons 01_toy
  export_from . class
  # A copy has the same login, name and token.
  mkdir ../other && cp -r lessons tools .manygpu ../other/
  solve 01_toy
  for _ in 1 2; do
    export_from ../other class
    says "Exported to .*/Sam-2.json"
    export_from ../other class/Sam.json
    says "Exported to .*/Sam-2.json"
    export_from . class
    says "Exported to .*/Sam.json"
  done
  # The same folder on another machine.
  rm -r .manygpu
  export_from . class
  expect 0 manygpu class --from class
  says "finished stuck at Sam \(Sam-2.json\) \. 0 Sam \(Sam-3.json\) \? 0 .* Sam \(Sam.json\) \? 0"
}

test_export_makes_its_folder() {
  toy_lessons 01_toy
  for folder in ../class2 ../week.1 ../day/2/; do
    expect 0 make progress "EXPORT=$folder" STUDENT=Sam
    [[ -f $folder/Sam.json ]] || fail "$folder is no folder with the export"
  done
  expect 0 make progress EXPORT=../new/me.JSON
  [[ -f ../new/me.JSON ]] || fail "expected a file"
}

test_one_fault_does_not_read_as_four() {
  real_lessons
  # Only in edition 1 does one fault leave the other exercises unchecked.
  sed 's/CHECK(cudaDeviceCanAccessPeer(.*/reaches = 1;/' \
    "$project/solutions/editions/1/00_devices/main.cu" >lessons/00_devices/main.cu
  expect 1 manygpu check 00
  says "that were not checked may be right"
  expect 0 manygpu progress --export class --student Sam
  says "00_devices exercises: 1 wrong, 3 not checked yet"
  expect 0 manygpu class --from class
  says "Sam 0-3/4 0 00_devices, exercise 3: wrong"
  in_csv build/class.csv ",0 to 3 of 4,"
}

test_names_stay_text() {
  toy_lessons 01_toy
  local name number=0
  for name in '=1+1' '@SUM(A1)' '-2' '007' 'Doe, \"J\"' 'two\nlines\u001b[2J' twin twin; do
    ((++number))
    an_export "$name" passed '"passed", "passed"' >"class/$number.json"
  done
  expect 0 manygpu class --from class --csv table.csv
  never_says $'\e'
  for name in "'=1+1" "'@SUM(A1)" "'-2" "'007" 'Doe, ""J""' "two lines [2J" "twin (7.json)"; do
    in_csv table.csv "\"$name\",1,"
  done
  (($(wc -l <table.csv) == 9)) || fail "expected a line for each student"
}

test_damaged_exports_do_not_stop_the_rest() {
  toy_lessons 01_toy
  mkdir -p class/{bo/course/.manygpu,cy,dee,__MACOSX}
  an_export "" not_passed '"passed", "wrong"' | tee class/{__MACOSX/x.json,cy/progress.json} |
    tee class/bo/course/.manygpu/progress.json | sed '1s/^/\xEF\xBB\xBF/; s/$/\r/' >class/Ada.JSON.txt
  head -c 40 class/cy/progress.json >class/cut.json
  echo '{"version": 2}' >class/later.json
  echo '[1]' >class/other.json
  touch class/empty.json class/photo.png class/notes.txt
  mkfifo class/pipe.json
  expect 0 manygpu class --from class
  says "Ada 1/2 0 01_toy, exercise 2: wrong, 2 hints bo 1/2 .* cy 1/2 .* 3 at 01_toy, exercise 2"
  says "cut.json: it is damaged.*empty.json: it is empty.*later.json: it has version 2"
  says "dee holds no export.*other.json: it is not an export"
  says "pipe.json: it is not a progress file.*not a student's work: notes.txt, photo.png"
  says "cut ! unusable file cy .* dee ! unusable file"
  in_csv build/class.csv '"cut",,,,unusable file,,unusable file,'
  expect 1 grep -E 'not started|notes.txt|photo' build/class.csv
}

test_grade() {
  toy_lessons 01_toy 02_second
  hand_in Ada/01_toy/main.cu '1s/^/\xEF\xBB\xBF/; s/$/\r/'
  hand_in ada-lesson2.CU 's/value += 1/value += 2/'
  hand_in "=hangs/Lesson 1.cu" 's/value += 1/for (volatile int i = 0; i == 0;) {}/'
  hand_in broken_01.cu 's/value += 1;/value += ;/'
  echo "no zip" >class/damaged.zip
  expect 0 make grade FROM=class TIME_LIMIT=3
  says "=hangs 0-1/2 \. 0 01_toy, exercise 1: may be wrong Ada ok 0-1/2 1 02_second, exercise 2: wrong"
  says "broken err \. 0 01_toy: does not compile damaged ! ! unusable file .*damaged: cannot use damaged.zip"
  in_csv build/grade.csv "\"'=hangs\",0,01_toy,1,may be wrong"
  grep -q "stopped after 3 s" build/feedback/=hangs.txt || fail "the verdict was not kept"
  cmp lessons/01_toy/main.cu tools/starters/01_toy.cu
  [[ ! -e .manygpu ]] || fail "the instructor's own progress was touched"
}

# Only finding the files is under test, so nothing compiles.
test_files_named_in_all_sorts_of_ways() {
  real_lessons
  stand_in simcc <<<'exit 1'
  edited() {
    mkdir -p "class/$(dirname "$2")"
    { cat tools/starters/"$1"_*.cu && echo "// $2"; } >"class/$2"
  }
  edited 01 "Ann Lee_4711_assignsubmission_file_/main (2).cu"
  edited 02 "bob_1001_5001_main.cu"
  edited 04 "bob_LATE_1001_5002_final version.cu.txt"
  edited 04 "04_reduce/cat.cu"
  edited 02 "Lesson 2/Cat/main.cu"
  edited 01 "user04_01.cu"
  edited 04 "user04_04 (1).cu"
  edited 04 "Peer/lesson01.cu" # The text counts, not the name.
  edited 01 dee/course/lessons/01_vadd_streams/main.cu
  edited 02 dee/course/lessons/02_vadd_openmp/main.kept-1.cu
  edited 04 dee/course/solutions/04_reduce/main.cu
  cp tools/starters/02_*.cu class/dee/course/lessons/02_vadd_openmp/main.cu
  tar -czf class/dee.tar.gz -C class/dee . && rm -r class/dee
  edited 01 eve/old.cu && touch -d yesterday class/eve/old.cu
  edited 01 eve/new.cu
  echo "int main() {}" | tee class/eve/reduce.cu >class/eve/what.cu
  iconv -t UTF-16 class/eve/new.cu >class/fay_01.cu
  mkdir -p class/{gus,ivy/lessons/01_vadd_streams}
  cp tools/starters/01_*.cu class/hal_01.cu
  cp tools/starters/01_*.cu class/ivy/lessons/01_vadd_streams/main.cu
  touch class/{notes.txt,fay.pdf,04_reduce/marks.xlsx}

  expect 0 "$RUNNER" --simcc stand-ins/simcc grade --from class
  says "student 01 02 04 finished"
  for row in "Ann Lee_4711 err . . 0" "bob_1001 . err err 0" "cat . err err 0" "dee err . . 0" \
    "eve err ! err 0" "fay ! . . unusable file" "gus ! ! ! unusable file" "hal . . . 0" \
    "Peer . . err 0" "user04 err . err 0"; do
    says " ${row//./\\.} "
  done
  says "the newer counts: new.cu.*what.cu: neither its text nor its name"
  says "fay_01.cu: it is not plain text.*gus holds no .cu file"
  says "hal_01.cu is the untouched starter of 01_vadd_streams ivy: every lesson is the untouched starter"
  says "not a student's work: 04_reduce/marks.xlsx, fay.pdf, notes.txt"
  never_says "dee: "
  expect 1 grep -E 'notes.txt|pdf|xlsx' build/grade.csv
}

# A project and a hunt, and a lesson without a number.
other_kinds() {
  local name
  rm -rf tools/checkers/*.cpp tools/starters/{projects,hunts}
  for name in sort heat3d; do expect 0 manygpu new $name --kind project; done
  expect 0 manygpu new lost_wait --kind hunt
  expect 0 manygpu new squares
}

test_class_with_projects_and_hunts() {
  other_kinds
  an_export Ada not_passed '"passed", "wrong", "unchecked", "unchecked"' | sed 's/01_toy/sort/g' >class/1.json
  an_export Bo not_passed '"wrong"' | sed 's/01_toy/lost_wait/g' >class/2.json
  echo "int main() {}" >>lessons/projects/heat3d/main.cu
  expect 0 manygpu progress --export class --student Cy
  expect 0 manygpu class --from class
  says "student heat3d sort lost_wait finished"
  says "Ada \. 1-3/4 \. 0 sort, stage 2: wrong, 2 hints Bo \. \. 0/1 0 lost_wait: wrong, 2 hints Cy \? \. \."
  never_says points
}

test_projects_and_hunts_are_recognised() {
  toy_lessons 01_toy 03_third
  other_kinds
  sed -i 's/^/ x/' tools/starters/03_third.cu # So that it is not like the first.
  stand_in simcc <<<'exit 1'
  # usage: handed PATH [STARTER]
  handed() {
    mkdir -p "class/$(dirname "$1")"
    { [[ -z ${2:-} ]] || cat "tools/starters/$2.cu"; } >"class/$1"
    echo "int other;" >>"class/$1"
  }
  handed ada_heat3d.cu
  handed ada-project.cu projects/sort
  handed "Bo Sort_sort.cu"
  handed "Bo Sort_01.cu" 01_toy
  handed "Bo Sort/main.cu" projects/heat3d
  handed "sort/Cy Sort.cu"
  handed "Cy Sort_lost_wait.cu" hunts/lost_wait
  handed projects/heat3d/user0.cu
  handed "Squares - user0 (1).cu" squares
  handed "Di Hunt/heat3d.cu" 03_third # Begun as a copy of a lesson.
  handed "Di Hunt/fixed.cu" hunts/lost_wait
  handed "Ed Sort_4711_assignsubmission_file_main.cu" projects/sort
  handed fay/lessons/projects/heat3d/main.cu projects/sort
  handed fay/lessons/01_of_another_course/main.cu
  touch class/fay/lessons/01_of_another_course/check.json
  mkdir -p class/fay/lessons/projects/sort class/gil
  cp tools/starters/projects/sort.cu class/fay/lessons/projects/sort/main.cu
  printf '/* Heat3D, by Gil */\nint main() {}\n' >class/gil/final.cu
  ln -s ../../solutions/projects/sort/main.cu class/gil/sort.cu

  CXX=true expect 0 "$RUNNER" --simcc stand-ins/simcc grade --from class
  says "student 01 squares heat3d sort lost_wait finished"
  for row in "ada . . err err ." "Bo Sort err . err err ." "Cy Sort . . . err err" \
    "Di Hunt . . err . err" "Ed Sort_4711 . . . err ." "fay . . err . ." "gil ! ! err ! !" \
    "user0 . err err . ."; do
    says " ${row//./\\.} 0 "
  done
  says "gil/sort.cu: it is a symbolic link"
  never_says "fay: |two files"
}

"test_$1"
