#!/usr/bin/env bash
# usage: installation.sh BUILD_FOLDER FUNCTION
# An installation, the courses that it lays out, and its CMake package.
# shellcheck source=tests/install/harness.sh
source "$(dirname "$0")/harness.sh"

# usage: build_project SOURCE_FOLDER
build_project() {
  expect 0 cmake -S "$1" -B project "-DCMAKE_PREFIX_PATH=$prefix"
  expect 0 cmake --build project
}

test_needs_no_checkout() {
  install_build
  expect 1 grep -rlIF -e "$project" -e "$build" -e "$top" "$prefix"
  for file in "$prefix"/bin/* "$prefix"/lib/*.so; do
    readelf --dynamic "$file" >dynamic
    expect 1 grep -F -e "$project" -e "$build" dynamic
  done
  find "$prefix" -type l -exec realpath --canonicalize-existing {} + >targets
  expect 1 grep -vF "$(realpath "$prefix")/" targets
}

test_keeps_the_old_paths() {
  install_build
  has_old_paths "$prefix/share/manygpu/course" "$prefix/bin/simcc"
  expect 0 "$prefix/bin/manygpu" init course
  has_old_paths course "$prefix/bin/simcc"
}

test_init_overwrites_nothing() {
  install_build
  mkdir busy empty
  echo work | tee busy/Makefile >file
  expect 2 "$prefix/bin/manygpu" init busy
  says "busy is not empty"
  expect 2 "$prefix/bin/manygpu" init file
  says "file exists, and is not a folder"
  [[ $(cat file busy/*) == $'work\nwork' ]] || fail "something was written"
  expect 2 "$prefix/bin/manygpu" init
  says "name a folder"
  expect 2 "$prefix/bin/manygpu" init file/below
  says "Not a directory"
  expect 2 "$prefix/bin/manygpu" init "$prefix/share/manygpu/course/mine"
  says "is inside the installed course"
  expect 2 "$build/bin/manygpu" init new
  says "not installed"

  expect 0 "$prefix/bin/manygpu" init empty
  [[ -z $(find empty ! -perm -u+w) ]] || fail "the student cannot write to the course"
  for starter in "${starters[@]}" "$project"/tools/starters/*/*.cu; do
    place=${starter#"$project/tools/starters/"}
    cmp "$starter" "empty/lessons/${place%.cu}/main.cu"
  done
}

test_course_uses_it() {
  install_build
  enter_new_course
  work_through_a_lesson
  expect 0 make solution "L=$number"
  says "- *todo\(1\);"
  expect 0 make timeline "L=$number"
  [[ -s build/sim/timeline/$lesson.html ]] || fail "there is no timeline"
  expect 0 ctest --test-dir build/sim --no-tests=error -R "^$lesson.default$"
  built_no_simulator
  expect 1 cmake --install build/sim --prefix "$top/again"
  says "uses an installed simulator"
}

test_course_follows_a_move() {
  install_build
  enter_new_course
  sed -i '1s/^/\xEF\xBB\xBF/; s/$/ \r/' .manygpu/prefix
  expect 0 make next
  chmod u+w "$prefix"
  mv "$prefix" "$top/moved"

  PATH=$top/moved/bin:$PATH expect 0 make next
  MANYGPU_PREFIX=$top/moved expect 0 make next
  built_no_simulator
  MANYGPU_PREFIX=$prefix expect 2 make next
  says "which holds no ManyGPU"

  sed -i 's/^project(ManyGPU VERSION [0-9.]*/project(ManyGPU VERSION 99.0.0/' CMakeLists.txt
  PATH=$top/moved/bin:$PATH expect 1 tools/installed.sh build/sim/bin
  says "ManyGPU 99.0.0 is no longer in .* builds its own"
  [[ ! -L build/sim/bin/simcc ]] || fail "a link to the old place is left"
}

test_course_takes_the_update() {
  install_build
  enter_new_course
  solve
  echo "mine" | tee -a docs/checks.md >>docs/building.md
  expect 0 make update
  says "up to date"

  # The next release drops two pages, changes the starters, and adds a header and a diagram.
  local next=$top/next
  expect 0 "$prefix/bin/manygpu" init "$next"
  rm "$next"/docs/{building,cluster}.md
  echo "// newer" | tee -a "$next"/tools/starters/*.cu "$next/docs/checks.md" >"$next/support/new.h"
  echo '<svg/>' | tee "$next/slides/diagrams/new.svg" >"$next/lessons/$lesson/new.svg"
  chmod -R u+w "$prefix"
  expect 0 cmake "-DCMAKE_INSTALL_PREFIX=$prefix" -P "$next/cmake/install/course.cmake"
  chmod -R a-w "$prefix"

  expect 0 make update
  says "stay as they are: docs/building.md docs/checks.md $main For"
  cmp "$main" "$project/solutions/$lesson/main.cu"
  cmp slides/diagrams/new.svg "lessons/$lesson/new.svg"
  [[ -z $(find . -type f ! -perm -u+w) ]] || fail "the student cannot write to the course"
  for starter in "${starters[@]:1}"; do
    cmp "$next/tools/starters/${starter##*/}" "lessons/$(basename "$starter" .cu)/main.cu"
  done
  expect 1 diff -rq --no-dereference --exclude .manygpu --exclude main.cu . "$next"
  [[ $output == "Only in ./docs: building.md"$'\n'"Files ./docs/checks.md and "*" differ" ]] ||
    fail "more differs than the student's two pages"
  expect 0 make update
  says "up to date"

  chmod u+w "$prefix"
  mv "$prefix" "$top/moved"
  expect 2 make update
  says "installation of this course is gone"
  MANYGPU_PREFIX=$top/moved expect 0 make update
  expect 0 make next
  built_no_simulator
}

test_find_package() {
  install_build
  cp -r "$project/examples/find_package" example
  build_project example
  expect 0 ctest --test-dir project --no-tests=error

  sed -i '/CHECK(cudaStreamWaitEvent/d' example/relay.cu
  expect 0 cmake --build project
  expect 8 ctest --test-dir project --output-on-failure
  says "error: .*race.*relay.cu:[0-9]+.*relay.gpus_2 \(Failed\)"
}

test_target_properties_reach_simcc() {
  install_build
  build_project "$project/tests/install/consumer"
  expect 0 project/consumer
  says "two words from 3 threads, in C\+\+20"
}

test_libraries_for_jobs() {
  require_mpi
  install_build
  expect 0 cmake -S "$project/tests/install/consumer" -B project "-DCMAKE_PREFIX_PATH=$prefix"
  expect 0 cmake --build project --target job
  expect 0 "$project/tools/launch.sh" 3 project/job
  says "the sum is 6"
  expect 3 "$project/tools/launch.sh" 3 project/job too_many
  says "\[out-of-bounds\].*job.cu:[0-9]+"
}

test_course_has_nccl() {
  require_mpi
  install_build
  enter_new_course
  cp {solutions,lessons}/14_cluster_cg/main.cu
  expect 0 make 14
  says "runs passed on the simulator\. .*Passed: answer and technique"
  expect 0 make run L=14 ARGS="--size 1K --repeat 1"
  says "transport nccl"
  built_no_simulator
}

slow_course_has_the_libraries_of_the_electives() {
  local elective
  require_mpi
  install_build
  enter_new_course
  for elective in 15_collectives 17_data_parallel 18_tensor_parallel 19_nvshmem; do
    expect 0 make run "L=$elective" ARGS="--gpus 2 --size 40 --repeat 1"
    says "nccl-threads PASS|transport nccl|signals PASS"
  done
  cp {solutions,lessons}/20_hip/main.cu
  expect 0 make 20
  says "Passed: answer and technique"
  cp {solutions,lessons}/19_nvshmem/main.cu
  expect 0 make 19
  says "Passed: answer and technique"
  chmod u+w "$prefix/lib" && rm -f "$prefix/lib/libmanygpu_nvshmem.so"
  expect 2 make 19
  says "does not have this library.*Your file is not the cause"
  expect 0 make doctor
  says "absent NVSHMEM it was installed without MPI.*19_nvshmem no: no NVSHMEM"
  built_no_simulator
}

test_package() {
  expect 0 "$project/tools/package.sh" "$build" packages
  tar --extract --file packages/manygpu-*.tar.gz
  expect 0 manygpu-*/bin/manygpu init course
  # Given no compiler, an installed runner takes the simcc beside it.
  expect 1 manygpu-*/bin/manygpu --course course check "$number"
  says "Exercise 1 open"
  has_old_paths course manygpu-*/bin/simcc
}

watch_sees_a_save() {
  timeout 300 make watch >"$top/watched" 2>&1 &
  local watcher=$! second
  for ((second = 0; second < 300; ++second)); do
    grep -q "Passed: answer" "$top/watched" && break
    if grep -q "Exercise 1" "$top/watched" && cmp -s "$main" "${starters[0]}"; then solve; fi
    sleep 1
  done
  kill "$watcher"
  expect 0 grep "Passed: answer" "$top/watched"
}

slow_from_a_clone_that_is_deleted() {
  make_repository origin
  git clone --quiet "file://$top/origin" clone
  expect 0 make -C clone package
  mkdir "$prefix"
  tar --extract --file clone/build/packages/*.tar.gz --directory "$prefix" --strip-components 1
  rm -rf origin clone
  chmod -R a-w "$prefix"

  enter_new_course
  work_through_a_lesson
  watch_sees_a_save
  expect 0 make doctor
  expect 0 make run
  says " 0 failed"
  expect 0 make test
  says "$lesson.yours [. ]*Passed"
  built_no_simulator
}

# With no GPU, the hardware's share of each target is skipped.
slow_on_the_cuda_back_end() {
  command -v nvcc >/dev/null || skip "nvcc is not on the PATH"
  export BACKEND=cuda
  cd "$scratch" # nvcc takes no folder with a comma.
  expect 0 cmake -S "$project" -B cuda -DMANYGPU_BACKEND=cuda -DBUILD_TESTING=OFF
  build=$scratch/cuda install_build
  rm -rf cuda

  enter_new_course
  work_through_a_lesson
  expect 0 make doctor
  expect 0 make run ARCH=80
  says " 0 failed"
  expect 0 make test
  built_no_simulator
}

"$2"
