#!/usr/bin/env bash
# usage: first_release.sh BUILD_FOLDER FUNCTION
# Clones, courses and installations of release 1, which comes from git's history, meet this release.
# shellcheck source=tests/install/harness.sh
source "$(dirname "$0")/harness.sh"

release_1=d97dfaa7d1b80949d5a51b3ab5c42ec37c0b0d2d
release_2=a6eb3a9f4faf6909f6b806e7d82a724479edad5c
edited=(04_reduce 11_cg_cooperative)

# usage: unpack COMMIT FOLDER
unpack() {
  git -C "$project" cat-file -e "$1^{tree}" 2>/dev/null || skip "this copy has no git history back to ${1:0:7}"
  mkdir "$2"
  git -C "$project" archive "$1" | tar --extract --directory "$2"
}

unpack_release_1() { unpack "$release_1" "$1"; }

# usage: documented PAGE HEADING N
# The Nth block of commands after that heading of the page.
documented() {
  awk -v heading="## $2" -v wanted="$3" '
    $0 == heading { found = 1 }
    found && /^```/ { ++fences; next }
    fences == 2 * wanted - 1' "$project/docs/$1"
}

step_for_a_clone() { expect 0 as_student sh -ec "$(documented updating.md "From release 1" 1)"; }
step_for_a_course() { expect 0 sh -ec "$(documented updating.md "From release 1" 2)"; }

# usage: commit_this_release REPOSITORY
commit_this_release() {
  git -C "$1" rm -rq .
  make_repository "$1"
}

# One lesson is finished, and one half done.
do_some_work() {
  cp "$project/solutions/editions/1/${edited[0]}/main.cu" "lessons/${edited[0]}/"
  echo "// half done" >>"lessons/${edited[1]}/main.cu"
  mkdir -p .manygpu
  [[ -f .manygpu/progress.json ]] ||
    echo '{"version": 1, "latest": "", "lessons": {}}' >.manygpu/progress.json
  sha256sum "lessons/${edited[0]}/main.cu" "lessons/${edited[1]}/main.cu" .manygpu/progress.json \
    >"$top/work"
}

# usage: is_updated_to COURSE
# But for the student's work, this folder is that course.
is_updated_to() {
  says "stay as they are: lessons/${edited[0]}/main.cu lessons/${edited[1]}/main.cu For"
  sha256sum --check "$top/work"
  expect 1 diff -rq --no-dereference --exclude={.git,.manygpu,build,compile_commands.json} . "$1"
  [[ $(cut -d ' ' -f 2 <<<"$output") == "$(printf './lessons/%s/main.cu\n' "${edited[@]}")" ]] ||
    fail "more differs than the student's lessons"
  expect 0 as_student make update
  says "up to date"
}

the_finished_lesson_passes() {
  expect 0 make "${edited[0]%%_*}"
  says "Passed: answer and technique"
}

# usage: install_course_of SOURCE_FOLDER
# The course of release 1, put there by its own code, beside the programs of this release.
install_course_of() {
  expect 0 cmake --install "$build" --prefix "$prefix"
  rm -r "$prefix"/share/manygpu/course{,.txt}
  expect 0 cmake "-DCMAKE_INSTALL_PREFIX=$prefix" -P "$1/cmake/install/course.cmake"
}

upgrade_leaves_nothing_stale() {
  expect 0 cmake --install "$build" --prefix "$prefix"
  expect 0 cmake --install "$build" --prefix "$top/fresh"
  diff -r --no-dereference "$prefix" "$top/fresh"
}

test_a_clone() {
  unpack_release_1 origin
  commit_all origin
  git clone --quiet --depth 1 "file://$top/origin" clone
  commit_this_release origin
  cd clone
  do_some_work
  as_author git commit --quiet --message mine "lessons/${edited[0]}"
  step_for_a_clone
  is_updated_to "$top/origin"
  [[ $(git status --porcelain) == " M lessons/${edited[1]}/main.cu" ]] || fail "git sees other changes"
  has_old_paths . "$build/bin/simcc"
}

test_a_clone_of_a_handout() {
  unpack_release_1 old
  expect 0 old/tools/handout.sh write students
  commit_all students
  git clone --quiet students clone
  make_repository instructor
  (cd instructor && expect 0 as_author sh -ec "$(documented handout.md "Updating a handout's repository" 1)")
  cd clone
  do_some_work
  step_for_a_clone
  is_updated_to "$top/instructor/build/handout"
  has_old_paths . "$build/bin/simcc"
}

test_a_course() {
  unpack_release_1 old
  install_course_of old
  enter_new_course
  do_some_work
  upgrade_leaves_nothing_stale
  the_finished_lesson_passes

  do_some_work
  step_for_a_course
  "$prefix/bin/manygpu" init "$top/new"
  is_updated_to "$top/new"
  the_finished_lesson_passes
  built_no_simulator
}

# It has scripts that this release lacks, and gains the projects and hunts.
slow_a_course_of_release_two() {
  unpack "$release_2" old
  install_course_of old
  enter_new_course
  do_some_work
  upgrade_leaves_nothing_stale
  the_finished_lesson_passes
  expect 0 make timeline "L=$number"
  expect 0 tools/starters.sh update

  do_some_work
  expect 0 make update
  "$prefix/bin/manygpu" init "$top/new"
  is_updated_to "$top/new"
  expect 0 make timeline L=histogram
  built_no_simulator

  echo "// mine" >>lessons/projects/histogram/main.cu
  expect 0 make update
  grep -x "// mine" lessons/projects/histogram/main.cu
}

# The course has its own stand-in for MPI's checks, and CMake files that know only the real NCCL.
test_its_cluster_lesson() {
  require_mpi
  unpack_release_1 old
  install_course_of old
  enter_new_course
  upgrade_leaves_nothing_stale
  cp {solutions,lessons}/14_cluster_cg/main.cu
  expect 0 make 14
  says "6 of 6 runs passed.*Passed: answer and technique"
  expect 0 make configure
}

# Its pages differ from the full course's. The new release is installed in another place.
test_a_course_from_a_handout() {
  unpack_release_1 old
  expect 0 old/tools/handout.sh write old_handout
  install_course_of old_handout
  expect 0 "$project/tools/handout.sh" write handout
  local other="$top/other prefix"
  prefix=$other install_course_of handout
  enter_new_course
  do_some_work
  expect 0 "$other/share/manygpu/course/tools/update.sh"
  is_updated_to "$top/handout"
  expect 0 tools/installed.sh
  says "other prefix"
}

test_upgrade_keeps_what_somebody_added() {
  unpack_release_1 old
  install_course_of old
  local course=$prefix/share/manygpu/course
  echo mine >"$course/common/sparse/mine.h"
  touch "$prefix/include/manygpu-sim/dropped.h"
  expect 0 cmake --install "$build" --prefix "$prefix"
  grep -x mine "$course/common/sparse.kept/mine.h"
  [[ ! -e $prefix/include/manygpu-sim/dropped.h ]] || fail "a stale header is left"
  rm -r "$course/common/sparse.kept"
  upgrade_leaves_nothing_stale
}

test_its_installation_does_not_serve_this_release() {
  unpack_release_1 old
  install_course_of old
  expect 0 "$project/tools/handout.sh" write course
  cd course
  MANYGPU_PREFIX=$prefix expect 2 make next
  says "holds an older release of ManyGPU than this course needs"

  mkdir .manygpu
  echo "$prefix" >.manygpu/prefix
  PATH=$prefix/bin:$PATH expect 1 tools/installed.sh
  says "holds an older release .* builds its own"
  expect 2 make update
  says "older than the course"
}

# Release 1 is built, and its own programs make the course. Both copies keep their build folders.
slow_built_and_used() {
  unpack_release_1 origin
  commit_all origin
  git clone --quiet origin clone
  commit_this_release origin
  expect 0 make -C clone install "PREFIX=$prefix"

  enter_new_course
  do_some_work
  the_finished_lesson_passes
  expect 0 make configure
  upgrade_leaves_nothing_stale
  the_finished_lesson_passes
  do_some_work
  step_for_a_course
  "$prefix/bin/manygpu" init "$top/new"
  is_updated_to "$top/new"
  the_finished_lesson_passes
  expect 0 make run "L=$number"

  cd "$top/clone"
  do_some_work
  the_finished_lesson_passes
  expect 0 cmake --build build/sim --target 11_cg_cooperative_solution cg_solver
  do_some_work
  step_for_a_clone
  is_updated_to "$top/origin"
  the_finished_lesson_passes
  expect 0 cmake --build build/sim --target 11_cg_cooperative_solution cg_solver
}

"$2"
