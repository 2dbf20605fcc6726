#!/usr/bin/env bash
# usage: cases.sh BIN_FOLDER MPICXX CASE
# Runs the function test_CASE.
bin=$1 mpicxx=$2
# shellcheck source=tests/course/harness.sh
source "$(dirname "$0")/../course/harness.sh"
unset CUDA_VISIBLE_DEVICES MANYGPU_SIM_NODES
export MANYGPU_SIM=gpus=8

# Under these names, the command lines of this test's processes differ from all others.
launched=$scratch/launched forked=$scratch/forked
ln -s "$bin/jobs_launched" "$launched"
ln -s "$bin/jobs_forked" "$forked"
launcher=$project/tools/launch.sh

# usage: play PROCESSES SCENE
# The time limit turns a process that is left waiting into a failure.
play() { timeout 120 "$launcher" "$1" "$launched" "$2"; }

# usage: within SECONDS COMMAND...
# Whether the command comes to succeed.
within() {
  local deadline=$((SECONDS + $1))
  until "${@:2}"; do
    ((SECONDS < deadline)) || return 1
    sleep 0.05
  done
}

# usage: holds CONDITION
holds() { awk "BEGIN { exit !($1) }" || fail "expected: $1"; }
figure() { sed -n "s/^$1: //p" <<<"$output"; }

members() { sed -n 's/^ready //p' log; }
all_are_ready() { (($(members | wc -l) == $1)); }
none_is_running() { ! pgrep -f "$scratch/(launched|forked)" >/dev/null; }

# usage: start PROCESSES COMMAND...
# Starts a job in a process group of its own, as a terminal does, and waits until its processes have
# met. Other tests use /dev/shm too, so this notes which of its files are the job's.
start() {
  : >log
  set -m
  "${@:2}" >log 2>&1 </dev/null &
  job=$!
  set +m
  trap 'kill -- "-$job" 2>/dev/null || true; rm -rf "$scratch"' EXIT
  within 120 all_are_ready "$1" || fail "the job never started: $(cat log)"
  for member in $(members); do
    cat "/proc/$member/maps"
    readlink "/proc/$member/fd"/* || true
  done | sed -n 's|^.*\(/dev/shm/[^ ]*\)$|\1|p' | sort -u >segments
}

# Sets `status` and `output`, once the job has ended and left nothing behind.
await_the_end() {
  within 20 none_is_running || fail "processes are left: $(pgrep -af "$scratch/"; cat log)"
  status=0
  wait "$job" || status=$?
  output=$(cat log)
  printf '%s\n' "$output"
  while read -r segment; do
    [[ ! -e $segment ]] || fail "$segment is left"
  done <segments
  ! ipcs -m -p | awk '{ print $3 }' | grep -Fx "$(members)" || fail "ipcs -m lists the job's memory"
}

has_one_diagnosis() {
  ((status == 3)) || fail "expected exit status 3, got $status"
  (($(grep -c '^error: ' <<<"$output") == 1)) || fail "expected one diagnosis"
  says "actors.hpp:[0-9]+"
  says "\[host-access\]"
}

was_interrupted() {
  ((status != 0 && status != 3)) || fail "an interrupted job has exit status $status"
  never_says "error: "
}

test_a_mistake_ends_busy_processes() {
  MANYGPU_SIM+=,report=report.json start 7 "$launcher" 7 "$launched" mistake_among_the_busy
  touch go
  await_the_end
  has_one_diagnosis
  for report in report.json report.{1..6}.json; do
    grep -q '"host-access"' "$report" || fail "$report lacks the mistake"
    grep -Eq '"process": *1\b' "$report" || fail "$report does not name the process"
  done
}

test_a_mistake_ends_a_forked_job() {
  for culprit in parent child; do
    start 2 "$forked" $culprit
    touch go
    await_the_end
    has_one_diagnosis
    rm go
  done
}

test_an_interrupt_of_the_launcher_leaves_nothing() {
  start 7 "$launcher" 7 "$launched" mistake_among_the_busy
  kill -INT "$job"
  await_the_end
  was_interrupted
}

test_an_interrupt_of_a_forked_job_leaves_nothing() {
  start 2 "$forked" child
  kill -INT -- "-$job"
  await_the_end
  was_interrupted
}

test_two_jobs_do_not_meet() {
  start 2 "$launcher" 2 "$launched" steps_until_told
  mkdir other && touch other/go
  (cd other && expect 3 play 2 mistake_among_the_busy)
  (cd other && expect 3 timeout 120 "$forked" child)
  touch go
  await_the_end
  ((status == 0)) || fail "the correct job has exit status $status"
  says "wrong sums: 0"
  never_says "error|warning"
}

test_eight_processes_take_many_steps() {
  expect 0 play 8 many_steps
  says "right sums: 2400"
  never_says "warning"
}

# All processes find the job stuck, and one buffered send frees them all.
test_one_process_ends_a_standstill() {
  expect 0 play 3 ring_of_short_sends
  (($(grep -c '\[buffered-send\]' <<<"$output") == 1)) || fail "expected one warning"
}

# One process that spun would take two seconds by itself.
test_waiting_takes_little_processor_time() {
  expect 0 play 8 idle_ranks
  holds "$(figure 'processor seconds') < 1"
}

test_processes_have_one_clock() {
  expect 0 play 4 long_kernel_before_a_send
  local kernel
  kernel=$(figure 'events of 0')
  holds "$kernel > 300" # Longer than the test may really take.
  for clock in events MPI_Wtime; do
    for rank in 0 1 2; do holds "($(figure "$clock of $rank") - $kernel) ^ 2 < 1"; done
    holds "$(figure "$clock of 3") < 1"
  done
}

# A megabyte takes 88 microseconds on this machine's links, and 800 on its network.
test_messages_take_turns_on_a_link() {
  expect 0 play 3 long_messages
  holds "($(figure 'message of 1') - 95) ^ 2 < 100 && ($(figure 'message of 2') - 183) ^ 2 < 100"
  holds "$(figure 'all-reduce of 0') < 200"
  MANYGPU_SIM_NODES=3 expect 0 play 3 long_messages
  holds "($(figure 'message of 1') - 810) ^ 2 < 400 && ($(figure 'message of 2') - 1610) ^ 2 < 400"
  holds "$(figure 'all-reduce of 0') > 800 * 4 / 3"
}

test_puts_cross_the_network() {
  expect 0 play 2 long_puts
  holds "$(figure 'put of 0') > 88 && $(figure 'put of 0') < 200"
  MANYGPU_SIM_NODES=2 expect 0 play 2 long_puts
  holds "$(figure 'put of 0') > 800 && $(figure 'put of 0') < 950"
}

test_processes_share_the_memory_of_a_gpu() {
  export MANYGPU_SIM=memory=64M
  expect 0 play 2 two_large_allocations
  says "24 of 64 MiB are free"
  says "the same GPU: cudaErrorMemoryAllocation"
  says "another GPU: cudaSuccess"
  says "after the free: cudaSuccess"

  MANYGPU_SIM_NODES=2 expect 0 play 2 two_large_allocations
  says "64 of 64 MiB are free"
  says "the same GPU: cudaSuccess"
}

test_an_exclusive_gpu_takes_one_process() {
  expect 0 play 2 both_open_one_gpu
  says "the mode is shared"
  never_says cudaError

  export MANYGPU_SIM=exclusive=on
  expect 0 play 2 both_open_one_gpu
  says "the mode is exclusive"
  says "first: cudaSuccess"
  says "implicitly: cudaErrorDevicesUnavailable"
  says "the same GPU: cudaErrorDevicesUnavailable"
  says "another GPU: cudaSuccess"

  MANYGPU_SIM_NODES=2 expect 0 play 2 both_open_one_gpu
  says "the same GPU: cudaSuccess"
  never_says cudaError
}

test_mpi_says_whether_it_is_cuda_aware() {
  expect 0 play 2 staged_if_need_be
  says "direct sum: 6"
  MANYGPU_SIM=cuda-aware=off expect 0 play 2 staged_if_need_be
  says "staged sum: 6"
}

test_ranks_go_to_nodes_round_robin() {
  expect 0 play 3 nodes
  says "rank 2 is 2 of 3 on "
  MANYGPU_SIM_NODES=2 expect 0 play 3 nodes
  says "rank 0 is 0 of 2 on node0"
  says "rank 1 is 0 of 1 on node1"
  says "rank 2 is 1 of 2 on node0"
}

test_bad_settings_are_refused() {
  for setting in exclusive cuda-aware; do
    MANYGPU_SIM=$setting=maybe expect 2 play 2 nodes
    says "$setting"
  done
  for count in 0 two; do
    MANYGPU_SIM_NODES=$count expect 2 play 2 nodes
    says MANYGPU_SIM_NODES
  done
}

test_a_plain_mpi_program_starts() {
  expect 0 timeout 120 "$launcher" 3 "$bin/jobs_plain_mpi"
  says "rank 2 has the sum 6"
  never_says "warning"
}

# usage: refuses HEADER NAME ARGUMENTS
refuses() {
  printf '#include <%s>\nint main() { return %s(%s); }\n' "$@" >program.cu
  expect 2 "$bin/simcc" -ccbin "$mpicxx" -c program.cu
  says "program.cu:2.*'$2' is outside the simulator's subset"
}

test_names_outside_the_subsets_are_refused() {
  refuses nccl.h ncclCommShrink "nullptr, nullptr, 0, nullptr, nullptr, 0"
  refuses nvshmem.h nvshmem_team_split_strided "NVSHMEM_TEAM_WORLD, 0, 2, 1, nullptr, 0, nullptr"
}

"test_$3"
