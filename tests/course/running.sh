#!/usr/bin/env bash
# usage: running.sh FUNCTION
# Projects and hunts under make run, timeline and profile, and CMake's reading of check.json.
# shellcheck source=tests/course/harness.sh
source "$(dirname "$0")/harness.sh"

unset MANYGPU_SIM MANYGPU_SKIP
manygpu new powers --kind project >/dev/null
manygpu new multiples --kind hunt >/dev/null

# Programs that say how they were started. The project's checker is a stand-in too.
stand_ins() {
  local program
  mkdir -p stand-ins build/{sim,cuda}/bin
  for program in stand-ins/nsys build/{sim,cuda}/bin/{powers,multiples}{,_solution}; do
    cat >"$program" <<'END'
#!/bin/sh
echo "${0##*/} got $* on $MANYGPU_SIM."
END
  done
  echo '#!/bin/sh' >stand-ins/cmake
  cat >stand-ins/c++ <<'END'
#!/usr/bin/env bash
printf '#!/bin/sh\necho "$*" >"$2"\n' >"${*: -1}"
chmod +x "${*: -1}"
END
  chmod +x stand-ins/* build/*/bin/*
  export PATH=$PWD/stand-ins:$PATH CXX=c++
}

on_gpus() { "$RUNNER" --nvcc nvcc "$@"; }

test_examples_have_their_machine_and_input() {
  stand_ins
  expect 0 manygpu run powers
  says "powers_solution got build/sim/data/powers.in build/sim/data/powers.out 4 on gpus=4,overhead=0.1\."
  says 'run "a large input": MANYGPU_SIM=gpus=4,overhead=0.1 build/sim/bin/powers_solution'
  grep "n=400000" build/sim/data/powers.in
  MANYGPU_SIM=gpus=3,peer=none expect 0 manygpu run powers
  says "powers.out 3 on .*overhead=0.1,gpus=3,peer=none\."
  expect 0 manygpu -- run powers "my input" out 2
  says "got my input out 2 on \."
  expect 0 manygpu run multiples
  says "multiples_solution got 1000000 on gpus=4,seed=1"
  MANYGPU_SIM=gpus=3 expect 0 on_gpus profile powers
  says "nsys got .* build/cuda/bin/powers_solution build/cuda/data/powers.in .* 4 on"
  expect 2 manygpu run
  says "no lesson's solution is built"
}

test_a_hunt_shows_its_fault_and_a_project_its_solution() {
  stand_ins
  expect 1 manygpu timeline multiples
  says "multiples got 1000000 on gpus=4,seed=1,overhead=0.01,trace=.*make check L=multiples helps"
  expect 1 manygpu timeline powers
  says "Running the solution.*powers_solution got"
  rm -r solutions
  expect 2 manygpu timeline powers
  says "has no program yet"
  echo "int main() {}" >>lessons/projects/powers/main.cu
  expect 1 manygpu timeline powers
  says "Running your program.* powers got"
}

test_forbidden_managed_memory_is_never_started() {
  stand_ins
  export MANYGPU_SKIP=other,managed
  expect 0 on_gpus run multiples
  sed -i 's/"title"/"needs": ["managed"], &/' lessons/hunts/multiples/check.json
  echo "int main() { cudaMallocManaged(nullptr, 1); }" >>lessons/projects/powers/main.cu
  for command in "run multiples" "profile multiples" "profile powers"; do
    # shellcheck disable=SC2086 # It is two words.
    expect 77 on_gpus $command
    says "forbids managed memory"
    never_says " got "
  done
  expect 0 on_gpus trials powers
  says "forbids managed memory"
  never_says " got "
  expect 0 manygpu run multiples
}

test_the_table_of_lessons() {
  local name
  for name in 01_good 02_bad unfit; do manygpu new $name >/dev/null; done
  stand_ins
  cat >build/sim/bin/01_good_solution <<'END'
#!/bin/sh
echo '{"devices": [0]}'
echo "PASS $*"
END
  echo -e '#!/bin/sh\necho oops >&2; exit 3' >build/sim/bin/02_bad_solution
  echo -e '#!/bin/sh\necho "cannot run here: too old"; exit 77' >build/sim/bin/unfit_solution
  chmod +x build/sim/bin/*
  expect 1 manygpu run
  says "four ranks share it. 01_good PASS --gpus 4 02_bad FAIL with exit status 3 oops unfit skipped: too old 1 passed, 1 skipped, 1 failed"

  mkdir -p build/hip/bin
  sed -i 's/"runs"/"language": "hip", &/' lessons/unfit/check.json
  cp build/sim/bin/unfit_solution build/hip/bin
  printf '%s it is in CUDA\n' 01_good 02_bad >build/hip/left_out.txt
  expect 0 "$RUNNER" --hipcc no-hipcc run
  says "unfit skipped: too old The lessons in CUDA are skipped: .* 0 passed, 3 skipped, 0 failed"
  never_says "01_good"
}

slow_cmake_needs_no_list_and_survives_a_bad_check() {
  local name
  cp -r "$project"/{CMakeLists.txt,LICENSE,apps,cmake,common,sim,support,tests} .
  cp -rn "$project/tools" .
  for name in dot_product 31_broken 32_on_windows; do manygpu new $name >/dev/null; done
  sed -i 's/"title":/"title"/' lessons/31_broken/check.json
  sed -i '1s/^/\xef\xbb\xbf/; s/"title"/"sizes": [3, 77], "needs": ["managed"], &/; s/$/\r/' lessons/32_on_windows/check.json
  echo >tests/CMakeLists.txt
  expect 0 cmake -B build/sim -DMANYGPU_BACKEND=sim
  says "lessons/31_broken/check.json cannot be used: .*Line 3"
  tests_made() { expect 0 ctest --test-dir build/sim -N "$@"; }
  tests_made -L dot_product
  says "dot_product.json"
  says "dot_product.undone_2"
  tests_made -L managed -L 32
  says "32_on_windows.ranks_16.size_77"
  tests_made -L 'projects|hunts'
  says "powers.valid .*multiples.valid"
  expect 8 ctest --test-dir build/sim -R 31_broken
}

"$1"
