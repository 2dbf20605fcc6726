#!/usr/bin/env bash
# usage: slurm.sh CASE
# The site file against a real Slurm. The simulator stands in for the toolkit and its GPUs.
# shellcheck source=tests/site/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/site/one_node_slurm.sh
source "$project/tests/site/one_node_slurm.sh"

start_slurm
toy_lessons 01_toy
solve 01_toy
as_if_built
simulator_as_toolkit

site() { printf '%s\n' "version = 1" "partition = gpu" "gpus = 2" "cpus = 2" "$@" >site.conf; }

jobs_so_far() {
  (($(scontrol show job | grep -c ^JobId) == $1)) || fail "expected $1 jobs: $(scontrol show job)"
}

# shellcheck disable=SC2016 # Nobody is to expand these.
test_check_and_test() {
  scontrol create reservation ReservationName=day1 StartTime=now Duration=60 Users=root Nodes=node1
  site 'account = $(touch ran)' "reservation = day1" "time = 3" "flags = --comment='a b; c'"
  expect 0 make 01
  says "1 of 1 runs passed on the hardware"
  jobs_so_far 1
  expect 0 scontrol show job
  says 'Account=\$\(touch ran\) .*TimeLimit=00:03:00 .*Partition=gpu .*CPUs/Task=2'
  says 'Reservation=day1 .*Comment=a b; c .*gpu:2'
  [[ ! -e ran ]] || fail "a value was run as a command"

  echo 'add_test(where printenv SLURMD_NODENAME)' >build/cuda/CTestTestfile.cmake
  expect 0 make test
  says "100% tests passed"
  echo 'add_test(fails false)' >build/cuda/CTestTestfile.cmake
  expect 2 make test
  jobs_so_far 3
  expect 0 cat "$COMPILED/log"
  never_says "job=[0-9]"
}

test_allocation() {
  site
  expect 0 salloc --partition=gpu --gres=gpu:2 --ntasks=2 make 01
  says "Running in your allocation.*1 of 1 runs passed on the hardware"
  expect 0 srun --partition=gpu make 01
  says "1 of 1 runs passed on the hardware"
  jobs_so_far 2
}

test_refusal() {
  site "reservation = none_such"
  expect 0 make 01
  says "reservation is invalid.*No run was completed on the hardware"
}

test_doctor() {
  site
  expect 0 make doctor
  says "ok job it ran on .*ok GPUs 2 of .*a transfer arrived over 2 of 2.*Both back ends work"
  jobs_so_far 1
  site "reservation = none_such"
  expect 0 make doctor
  says "reservation is invalid.*FAILED job .*01_toy yes no: no job"
}

test_mpi_launchers() {
  command -v mpicxx >/dev/null || skip "MPI is missing"
  export CUDACXX=no-nvcc
  # Open MPI stays on loopback and shared memory.
  export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
  for launcher in "" mpirun "srun --mpi=pmix"; do
    site "backend = sim" "launcher = $launcher"
    expect 0 make doctor
    says "ok job .*ok MPI two processes"
  done
  jobs_so_far 3
}

test_real_modules() {
  [[ -r /usr/share/modules/init/bash ]] || skip "environment-modules is missing"
  mkdir -p "$scratch/modules/cuda"
  printf '#%%Module\nappend-path TOOLKIT loaded\n' >"$scratch/modules/cuda/12.9"
  export MODULEPATH=$scratch/modules
  site "modules = cuda/12.9"
  echo 'add_test(loaded printenv TOOLKIT)' >build/cuda/CTestTestfile.cmake
  expect 0 make test
  says "100% tests passed"
}

"test_$1"
