#!/usr/bin/env bash
# usage: job.sh CASE
# The commands that a site file leads to. srun is a stand-in, which logs a flag a line.
# shellcheck source=tests/site/harness.sh
source "$(dirname "$0")/harness.sh"

toy_lessons 01_toy
as_if_built
touch srun.log
stand_in srun <<'END'
echo "== srun" >>srun.log
while [[ $1 == -* ]]; do
  printf '%s\n' "$1" >>srun.log
  shift
done
echo "Welcome to the node."
SLURM_JOB_ID=${SLURM_JOB_ID:-7} SLURMD_NODENAME=node exec "$@"
END

site() { printf '%s\n' "version = 1" "$@" >site.conf; }
asked_for() { for flag in "$@"; do grep -qxF -- "$flag" srun.log || fail "srun lacks $flag"; done; }
steps() { (($(grep -c "== srun" srun.log) == $1)) || fail "expected $1 calls of srun: $(<srun.log)"; }

# shellcheck disable=SC2016 # Nobody is to expand these.
test_values_stay_text() {
  site 'account = $(touch ran)`touch ran`; touch ran' "partition = gpu" "reservation = *" \
    "gpus = a100:2" "cpus = 6" "time = 0:07:00" "wait = 2" "flags = --comment='a b \$HOME' --mem=1G"
  stand_in ctest <<<'echo "ctest in job $SLURM_JOB_ID"'
  expect 0 make test
  says "ctest in job 7"
  asked_for '--account=$(touch ran)`touch ran`; touch ran' --partition=gpu '--reservation=*' \
    --gres=gpu:a100:2 --cpus-per-task=6 --time=30 --immediate=120 '--comment=a b $HOME' --mem=1G
  expect 0 tools/site/job.sh true
  asked_for --time=0:07:00
  [[ ! -e ran ]] || fail "a value was run as a command"
}

test_check_builds_here_and_runs_in_one_job() {
  simulator_as_toolkit
  sed -i 's/^  "runs": \[/&{"name": "another", "gpus": 1, "exercises": [1], "if_wrong": "No."},/' \
    lessons/01_toy/check.json
  site "architecture = 80"
  expect 2 make 01
  steps 0 # What fails on the simulator never comes to a GPU.
  solve 01_toy
  expect 0 make 01
  says "2 of 2 runs passed on the simulator. 2 of 2 runs passed on the hardware. Passed"
  steps 1
  expect 0 cat "$COMPILED/log"
  says "^job=none .*arch=compute_80"
  never_says "job=7|native"
}

test_failure_comes_back_from_the_job() {
  site "backend = sim"
  sed -i 's/todo(1);/std::puts("\\xff seen"); value *= 2;/; s/todo(2);/value += 2;/' lessons/01_toy/main.cu
  expect 2 make 01
  LC_ALL=C says "seen .*Exercise 2: The value: 44"
  steps 1
}

test_allocation_is_used() {
  site "backend = sim" "account = lab" "launcher = srun --mpi=pmix"
  expect 0 env SLURM_JOB_ID=41 tools/site/job.sh printenv SLURM_JOB_ID SLURM_OVERLAP MANYGPU_LAUNCHER
  says "41 1 srun --mpi=pmix --overcommit"
  asked_for --overlap
  ! grep -E "account|time|gres" srun.log || fail "a step asked for what only a job may"
  expect 0 env SLURM_JOB_ID=41 SLURMD_NODENAME=node tools/site/job.sh true
  steps 1
}

test_one_solution_is_run_in_a_job() {
  site
  mkdir -p solutions/01_toy
  touch solutions/01_toy/main.cu
  printf '#!/bin/sh\necho "the solution got $*"\n' >build/cuda/bin/01_toy_solution
  chmod +x build/cuda/bin/01_toy_solution
  expect 0 make run L=toy ARGS=--json
  says "the solution got --json"
  steps 1
  expect 2 make run L=9
  says 'there is no lesson "9"'
}

test_lessons_run_without_a_runner() {
  site
  mkdir -p solutions/01_toy
  rm build/cuda/bin/manygpu
  for program in 01_toy 01_toy_solution; do
    printf '#!/bin/sh\necho "PASS %s got $*"\n' "$program" >"build/cuda/bin/$program"
    chmod +x "build/cuda/bin/$program"
  done
  stand_in nsys <<<'echo "nsys $*"'
  expect 0 make run ARGS=--json
  says "01_toy PASS 01_toy_solution got --json 1 passed, 0 skipped, 0 failed"
  steps 1
  for wish in 1 01 toy lessons/01_toy/; do
    expect 0 make run "L=$wish"
    says "PASS 01_toy_solution got"
  done
  solve 01_toy
  expect 0 make profile L=01
  says "nsys profile .* build/cuda/bin/01_toy $"
  expect 2 make sanitize L=9
  says 'there is no lesson "9"'
}

test_settings_of_other_commands_do_not_disturb() {
  expect 0 env MEMORY_LIMIT=512M KIND=cluster make next BACKEND=sim
}

test_cluster_is_down() {
  simulator_as_toolkit
  site
  solve 01_toy
  expect 0 make 01 BACKEND=sim
  steps 0
  stand_in srun <<<'echo "srun: error: Unable to contact slurm controller" >&2; exit 1'
  expect 0 make 01
  says "Unable to contact.*No run was completed on the hardware. The job did not finish"
  site "backend = sim"
  expect 2 make 01
  says "Not checked"
}

# shellcheck disable=SC2016 # The stand-ins expand these.
test_modules_and_variables_reach_every_recipe() {
  mkdir -p modules/init
  echo 'module() { [[ $2 != lost ]] || { echo "no module $2"; return 1; }; export LOADED+="$*;"; }' \
    >modules/init/bash
  export MODULESHOME=$PWD/modules
  unset -f module
  site "modules = gcc/12, cuda" "skip = Managed" "simulator = /shared/many gpu" "cpus = 3"
  stand_in cmake <<<'echo "cmake $* with $LOADED"'
  stand_in ctest <<<'echo "ctest with $LOADED $MANYGPU_SKIP $MANYGPU_PREFIX"'
  expect 0 make test
  says "MANYGPU_BACKEND=cuda .*ARCHITECTURES=75;80;90 with load gcc/12 cuda; cmake --build build/cuda -j 3"
  says "ctest with load gcc/12 cuda; managed /shared/many gpu"
  site "modules = lost"
  for target in test 01 next class; do
    expect 2 make $target BACKEND=sim
    says "site.conf:2: module load lost failed: no module lost .*export MANYGPU_SITE=none"
  done
  expect 0 env MANYGPU_SITE=none make next BACKEND=sim
}

"test_$1"
