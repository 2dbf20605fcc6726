#!/usr/bin/env bash
# usage: job.sh BIN_FOLDER CASE [ARGUMENTS...]
# What is particular to a job of several processes. Runs the function test_CASE.
bin=$1
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/course/harness.sh
source "$here/../course/harness.sh"

cluster=$bin/14_cluster_cg_solution
per_rank=$here/per_rank.sh
matrices=$tests/../files/matrices
small=(--size 1000 --repeat 1)

# The time limit turns a process that is left waiting into a failure.
launch() { timeout 120 "$project/tools/launch.sh" "$@"; }

figure() { sed -n "s/^{.*\"$1\": \([^,}]*\).*/\1/p" <<<"$output"; }
keys() { grep '^{' <<<"$output" | grep -o '"[a-z_]*":' | grep -v transport | sort; }

says_once() {
  says "$1"
  (($(grep -Ec '^(error|cannot run here): ' <<<"$output") == 1)) || fail "expected one message"
}

# usage: near A B SHARE LEAST
near() {
  awk -v a="$1" -v b="$2" -v share="$3" -v least="$4" \
    'BEGIN { off = (a - b) ^ 2; exit !(a != "" && (off <= (share * b) ^ 2 || off <= least ^ 2)) }' ||
    fail "$1 is not near $2"
}

# usage: like_lesson_10 TRANSPORT PROCESSES PROBLEM_FLAGS...
like_lesson_10() {
  local flags=("${@:3}" --repeat 1 --json) wrapper=() fields iterations sum shape
  expect 0 "$bin/10_cg_host_solution" --gpus 1 "${flags[@]}"
  fields=$(keys) iterations=$(figure iterations) sum=$(figure solution_sum)
  shape="\"rows\": $(figure rows), \"nonzeros\": $(figure nonzeros),"

  # NCCL takes processes with different host ids for different nodes, and lets them share a GPU.
  [[ $1 == nccl ]] && wrapper=("$per_rank" all NCCL_HOSTID=node-%r)
  expect 0 launch "$2" "${wrapper[@]}" "$cluster" --transport "$1" "${flags[@]}"
  (($(grep -c '^{' <<<"$output") == 1)) || fail "expected one JSON object"
  [[ $(keys) == "$fields" ]] || fail "the fields differ from lesson 10's"
  says "\"transport\": \"$1\".*$shape"
  near "$(figure iterations)" "$iterations" 0.05 2
  [[ -z $sum ]] || near "$(figure solution_sum)" "$sum" 0.001 0
}

test_laplace2d() { like_lesson_10 "$1" "$2" --problem laplace2d --size 200; }
test_tridiagonal() { like_lesson_10 "$1" "$2" --size 10007; }

# Each row refers to rows of every process, and the first to them all.
test_scattered_file() {
  awk 'BEGIN {
    print "%%MatrixMarket matrix coordinate real symmetric\n41 41 121"
    for (i = 1; i <= 41; i++) print i, i, 45 + i
    for (i = 2; i <= 41; i++) print i, 1, -1 "\n" i, 1 + i * 7 % (i - 1), -i / 8
  }' >scattered.mtx
  like_lesson_10 "$1" "$2" --matrix scattered.mtx
}

test_refused_file() {
  printf '%s\n' '%%MatrixMarket matrix coordinate real general' '2 3 1' '1 1 1' >wide.mtx
  expect 2 launch 3 "$cluster" --matrix wide.mtx
  says_once "wide.mtx.*not square"
}

test_indefinite_file() {
  expect 1 launch 3 "$cluster" --matrix "$matrices/indefinite.mtx" --repeat 1
  says_once "not positive definite"
}

test_overflowing_file() {
  expect 1 launch 2 "$cluster" --matrix "$matrices/overflow.mtx" --repeat 1
  says_once "NaN or infinity"
}

test_not_converged() {
  expect 1 launch 3 "$cluster" "${small[@]}" --max-iterations 2
  says_once "not converged after 2 iterations"
}

test_bad_values() {
  local flag
  for flag in --size=0 --size=1e30 --tol=1 --transport=ucx --fail=3 --matrix=absent.mtx --gpus=2 \
    --devices=0,0,99; do
    expect 2 launch 3 "$cluster" "$flag"
    says_once "error: "
  done
}

test_beyond_memory() {
  expect 2 launch 3 "$cluster" --size 1T
  says_once "TiB needed, .* free"
}

# usage: test_failing_rank TRANSPORT
test_failing_rank() {
  expect 1 launch 3 "$per_rank" all NCCL_HOSTID=node-%r "$cluster" "${small[@]}" --transport "$1" \
    --fail 1
  says "error: rank 1 on .*: stopped on purpose"
  # Under NCCL, another rank may get as far as reporting the lost connection.
  [[ $1 == nccl ]] || says_once "rank 1"
}

# The launcher's own fault shows in about one run of three.
test_late_failure() {
  for _ in {1..12}; do
    expect 1 launch 4 "$bin/late_failure"
    says "rank [01] on .*: too late"
  done
}

test_one_rank_without_gpu() {
  expect 0 launch 1 "$cluster" "${small[@]}"
  expect 77 launch 3 "$per_rank" 2 CUDA_VISIBLE_DEVICES= "$cluster" "${small[@]}"
  says_once "rank 2 on .*: no GPU"
}

test_without_launcher() {
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self OMPI_MCA_oob_tcp_if_include=lo HWLOC_COMPONENTS=-gl \
    expect 0 "$cluster" "${small[@]}"
  says "devices \[0\].*PASS"
}

test_named_launcher() {
  MANYGPU_LAUNCHER="echo srun --mpi=pmix" expect 0 launch 3 program --size 5
  says "^srun --mpi=pmix -n 3 program --size 5 $"
  MANYGPU_LAUNCHER=absent_launcher expect 77 launch 3 program
  says "absent_launcher is not on the PATH"
}

test_launcher_keeps_smcuda() {
  unset MANYGPU_LAUNCHER OMPI_MCA_btl SLURM_JOB_ID PBS_JOBID LSB_JOBID
  printf '#!/bin/sh\nprintenv OMPI_MCA_btl\n' >mpirun
  chmod +x mpirun
  PATH=$PWD:$PATH expect 0 launch 2 program --transport cuda-aware
  says '^\^tcp'
  never_says smcuda
}

# Whichever MPI the machine has, it must not crash.
test_cuda_aware_runs_or_refuses() {
  expect 0 launch 1 "$cluster" "${small[@]}"
  if output=$(launch 2 "$cluster" "${small[@]}" --transport cuda-aware 2>&1); then
    like_lesson_10 cuda-aware 2 --problem laplace2d --size 200
  else
    says_once "cannot run here: (this MPI library .* Use --transport mpi|.*exclusive-process mode)"
  fi
}

# The rest need the simulator's machines.

test_nccl_not_built_in() {
  expect 77 launch 2 "$bin/cluster_cg_without_nccl" --transport nccl
  says_once "NCCL is not built in"
  expect 0 launch 2 "$bin/cluster_cg_without_nccl" "${small[@]}"
  says "transport mpi"
  never_says "note"
}

test_not_cuda_aware() {
  export MANYGPU_SIM=cuda-aware=off
  expect 77 launch 3 "$cluster" "${small[@]}" --transport cuda-aware
  says_once "is not CUDA-aware.*Use --transport mpi.*MANYGPU_CUDA_AWARE_MPI=1"
  # The user's word counts, so MPI does get GPU memory.
  MANYGPU_CUDA_AWARE_MPI=1 expect 3 launch 2 "$cluster" "${small[@]}" --transport cuda-aware
  says "not CUDA-aware \[host-access\]"
}

# usage: ask_mpi STATUS LINES...
# Asks the real MPI for CUDA, with these lines in place of its header of extensions.
ask_mpi() {
  printf '%s\n' '#undef MPIX_GPU_SUPPORT_CUDA' "${@:2}" >mpi-ext.h
  mkdir -p nv && touch nv/target # common/backend.h includes this header of the toolkit.
  expect 0 "${MPICXX:-mpicxx}" -std=c++17 -I. -I"$project" "$here/ask_for_cuda.cpp" -o ask
  expect "$1" launch 2 ./ask
}

test_other_mpis_are_asked() {
  ask_mpi 77 '#define MPIX_GPU_SUPPORT_CUDA 0' \
    '#define MPIX_GPU_query_support(kind, supported) (*(supported) = !!getenv("AWARE"), MPI_SUCCESS)'
  says_once "is not CUDA-aware"
  AWARE=1 expect 0 launch 2 ./ask
  ask_mpi 77
  says_once "cannot be asked whether it is CUDA-aware.*MANYGPU_CUDA_AWARE_MPI=1"
  MANYGPU_CUDA_AWARE_MPI=0 expect 77 launch 2 ./ask
  MANYGPU_CUDA_AWARE_MPI=1 expect 0 launch 2 ./ask
}

# Open MPI 4 says yes if it was built for CUDA, whatever its settings.
test_cuda_switched_off() {
  mpirun --version | grep -q 'Open MPI) 4' || skip "the machine's MPI is not Open MPI 4"
  OMPI_MCA_opal_cuda_support=0 ask_mpi 77 '#define MPIX_CUDA_AWARE_SUPPORT 1' '#define MPIX_Query_cuda_support() 1'
  says_once "its CUDA support is switched off"
}

test_default_transport() {
  export MANYGPU_SIM=gpus=2
  expect 0 launch 2 "$cluster" "${small[@]}"
  says "transport nccl"
  expect 0 launch 3 "$cluster" "${small[@]}"
  says "NCCL needs a whole GPU for each process.* transport mpi"
  expect 77 launch 3 "$cluster" "${small[@]}" --transport nccl
  says_once "NCCL needs a whole GPU for each process"
}

# Here a process that opened a GPU besides its own would make another fail.
test_exclusive_mode() {
  export MANYGPU_SIM=gpus=3,exclusive=on
  expect 0 launch 3 "$cluster" "${small[@]}" --transport nccl
  expect 0 launch 3 "$cluster" "${small[@]}" --transport mpi --devices 2,0,1
  MANYGPU_SIM_NODES=2 expect 0 launch 6 "$cluster" "${small[@]}"
  expect 77 launch 6 "$cluster" "${small[@]}"
  says_once "would share a GPU, which exclusive-process mode forbids"
  expect 77 launch 2 "$cluster" "${small[@]}" --devices 1,1
  says_once "exclusive-process mode"
  MANYGPU_SIM+=,old=0 expect 77 launch 3 "$cluster" "${small[@]}"
  says_once "exclusive-process mode"
}

# usage: solve_edition EDITION
solve_edition() {
  local folder=$project/solutions
  [[ ! -d $folder/editions/$1/14_cluster_cg ]] || folder+=/editions/$1
  lay_out 14_cluster_cg
  cp "$folder/14_cluster_cg/main.cu" lessons/14_cluster_cg/
}

check_on_simulator() { "$bin/manygpu" --simcc "$bin/simcc" check 14; }

# simcc stands in for nvcc, and the machine that MANYGPU_SIM describes for the hardware.
check_on_hardware() { "$bin/manygpu" --nvcc "$bin/simcc" check 14; }

# usage: test_check_in_exclusive_mode EDITION
test_check_in_exclusive_mode() {
  local passed=([1]="5 of 6" [2]="9 of 10" [3]="14 of 15")
  solve_edition "$1"
  MANYGPU_SIM=gpus=1,exclusive=on expect 0 check_on_simulator
  says "${passed[$1]} runs passed on the simulator; 1 was skipped"
  says "Skipped: [^:]* processes that see one GPU each[^:]* cannot run here: .*exclusive-process mode"
}

# usage: test_check_on_exclusive_hardware EDITION
test_check_on_exclusive_hardware() {
  # Of edition 1, one run of four processes pretends to have two nodes, which only the simulator can.
  local passed=([1]="4 of 6" [2]="3 of 4" [3]="4 of 5")
  solve_edition "$1"
  mkdir -p build/cuda/flags
  printf '%s\n' -DMANYGPU_NCCL -lnccl >build/cuda/flags/14_cluster_cg.txt
  MANYGPU_SIM=gpus=3,exclusive=on expect 0 check_on_hardware
  says "${passed[$1]} runs passed on the hardware.*Skipped: a 2D problem on four .*exclusive-process mode"
  MANYGPU_SIM=gpus=1,exclusive=on expect 77 check_on_hardware
  says "No run was completed on the hardware.*exclusive-process mode.*Not checked"
  never_says "Exercise [0-9] passed"
}

# With enough GPUs, a GPU that is taken is no reason to skip.
test_check_finds_wrong_gpu_in_exclusive_mode() {
  solve_edition 1
  sed -i 's/cudaSetDevice(local_rank % visible_gpus)/cudaSetDevice(0)/' lessons/14_cluster_cg/main.cu
  MANYGPU_SIM=exclusive=on expect 1 check_on_simulator
  says "busy or unavailable.*Exercise 1 wrong"
}

test_check_without_nccl_or_cuda_aware_mpi() {
  solve_edition 3
  MANYGPU_SIM=cuda-aware=off expect 0 check_on_hardware
  says "3 of 5 runs passed on the hardware; 2 were skipped"
  says "by CUDA-aware MPI cannot run here: this MPI library is not CUDA-aware.*by NCCL.*NCCL is not built in"
}

# Edition 2 has four exercises, with unit tests, hints and a short path of its own.
test_work_in_edition_2_counts() {
  local main=lessons/14_cluster_cg/main.cu old=editions/2/14_cluster_cg
  export RUNNER=$bin/manygpu SIMCC=$bin/simcc
  lay_out 14_cluster_cg
  ln -s "$project/solutions" .
  cp "tools/$old/starter.cu" "$main"
  expect 0 manygpu progress
  says "14_cluster_cg not started"

  sed -i 's/todo(1);/for (size_t i = thread_index(); i < count; i += thread_count()) outbox[i] = p[posted[i]];/
    s/todo(2);/return 0;/' "$main"
  mkdir .manygpu
  cat >.manygpu/progress.json <<JSON
{"version": 1, "latest": "14_cluster_cg", "lessons": {"14_cluster_cg": {"outcome": "not_passed", "edition": 2,
 "exercises": ["passed", "open", "open", "open"], "fingerprint": "0", "hints": [0, 0, 0, 2]}}}
JSON
  expect 0 manygpu progress
  says "exercises: 1 passed, 3 open"
  expect 0 manygpu hint --exercise 4
  says "Your file is of edition 2.*exercise 4: A halo exchange by MPI Hint 3 of 3.*host_outbox"
  expect 0 manygpu skip 14
  says "Exercise 1 stays.*Exercise 4 is filled in"
  expect 1 manygpu check
  says "\(edition 2\).*Exercise 1 passed.*Exercise 2 wrong.*Exercise 3 open.*Exercise 4 passed"
  never_says "Your file is of edition|Exercise 5"
  expect 0 manygpu solution 14
  never_says "edition 3|by_nccl"

  # The assignment was written for edition 2. Its points stay, and edition 3 has their total.
  mkdir -p class/{ada,bo,cy,di}
  cp "$main" class/ada/
  cp "solutions/$old/main.cu" class/bo/
  cp "tools/$old/starter.cu" class/cy/main.cu
  cp solutions/14_cluster_cg/main.cu class/di/
  echo '{"version": 1, "lessons": ["14"], "points": {"14": [1, 2, 3, 4]}}' >assignment.json
  expect 0 manygpu --from class grade
  says "ada 2/4 .*bo ok .*ada: 14_cluster_cg is of edition 2.*cy.* is the untouched starter"
  says "ada 1 1 bo 10 10 cy 0 0 di 10 10 out of 10 10"
  sed -i 's/, 4]/]/' assignment.json
  expect 2 manygpu next
  says "the points of 14_cluster_cg must be a list"
}

test_one_visible_gpu_each() {
  expect 0 launch 3 "$per_rank" all CUDA_VISIBLE_DEVICES=%r "$cluster" "${small[@]}"
  says "devices \[0,0,0\]"
  never_says "share"
  CUDA_VISIBLE_DEVICES=3,1 expect 0 launch 3 "$cluster" "${small[@]}"
  says "devices \[0,1,0\]"
  says "processes share a GPU"
}

# They have one bus id, and a scheduler shows each as GPU 0.
test_mig_instances() {
  export MANYGPU_SIM=mig=on
  expect 0 launch 2 "$per_rank" all CUDA_VISIBLE_DEVICES=%r "$cluster" "${small[@]}"
  never_says "share"
  CUDA_VISIBLE_DEVICES=1 expect 0 launch 2 "$cluster" "${small[@]}"
  says "processes share a GPU"
}

test_old_gpu() {
  MANYGPU_SIM=gpus=3,old=0 expect 0 launch 2 "$cluster" "${small[@]}"
  says "GPU 0 is left out.*devices \[1,2\]"
}

# Each process has a report of its own, which shows the GPU that it used and what it held there.
test_own_rows_only() {
  local file peak whole
  peak_in() { sed -n 's/.*"peak_memory": \([0-9]*\).*/\1/p' "$1" | grep -n '^[1-9]'; }
  MANYGPU_SIM=report=one.json expect 0 launch 1 "$cluster" --size 30000 --repeat 1
  whole=$(peak_in one.json)
  MANYGPU_SIM=report=r.json,trace=t.json expect 0 launch 3 "$cluster" --size 30000 --repeat 1
  for file in 1:r.json 2:r.1.json 3:r.2.json; do
    peak=$(peak_in "${file#*:}")
    [[ ${peak%:*} == "${file%:*}" ]] || fail "${file#*:} shows another GPU"
    near "${peak#*:}" $((${whole#*:} / 3)) 0.05 0
  done
  [[ -s t.json && -s t.1.json && -s t.2.json ]] || fail "a trace is missing"
}

test_one_small_gpu() {
  expect 2 launch 3 "$per_rank" 1 MANYGPU_SIM=memory=4K "$cluster" "${small[@]}"
  says_once "rank 1 on .*: not enough memory on GPU 1"
}

test_gpu_breaks_down() {
  MANYGPU_SIM=fail=2:9 expect 1 launch 3 "$cluster" "${small[@]}"
  says_once "rank 2 on .* on GPU 2"
}

test_unlike_gpus() { MANYGPU_SIM=unlike=1 expect 0 launch 3 "$cluster" "${small[@]}"; }

# Ranks are assigned to two nodes round-robin, so the rank in the job would choose the wrong GPU.
test_two_nodes() {
  [[ -z ${MANYGPU_LAUNCHER:-}${SLURM_JOB_ID:-} ]] || skip "a scheduler chooses the nodes"
  mpirun --version | grep -q 'Open MPI) 4' || skip "pretending to be two nodes takes Open MPI 4"
  NODES=$scratch OMPI_MCA_plm_rsh_agent=$here/pretend_ssh.sh OMPI_MCA_btl=self,tcp \
    OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_rtc=^hwloc OMPI_MCA_plm_rsh_no_tree_spawn=1 \
    expect 0 launch 4 --host 127.0.0.2:2,127.0.0.3:2 --map-by node "$cluster" "${small[@]}"
  says "devices \[0,0,1,1\]"
}

test_left_out_without_mpi() {
  expect 0 cmake -S "$project" -B "$scratch/build" -DMANYGPU_BACKEND=sim -DBUILD_TESTING=OFF \
    -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
  says "Left out: 14_cluster_cg, since MPI is missing"
  expect 0 "$bin/manygpu" --course "$project" --build "$scratch/build" run
  says "14_cluster_cg skipped: MPI is missing"
  lay_out 14_cluster_cg
  MPICXX=absent_mpicxx expect 77 "$bin/manygpu" --simcc "$bin/simcc" check 14
  says "needs MPI, and absent_mpicxx does not run"
}

"test_$2" "${@:3}"
