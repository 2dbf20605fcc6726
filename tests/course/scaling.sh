#!/usr/bin/env bash
# usage: scaling.sh FUNCTION
# make scaling: on a stand-in whose times are known, on a real project, and against the pages' figures.
# shellcheck source=tests/course/harness.sh
source "$(dirname "$0")/harness.sh"

export LC_ALL=C
unset MANYGPU_SIM MANYGPU_SIM_NODES MANYGPU_SKIP MANYGPU_LAUNCHER CUDA_VISIBLE_DEVICES
check=lessons/30_grid/check.json

# The programs are there already, so CMake has nothing to do.
mkdir -p stand-ins build/{sim,cuda}/bin
echo '#!/bin/sh' >stand-ins/cmake
chmod +x stand-ins/cmake
PATH=$PWD/stand-ins:$PATH

# A lesson on a square grid, which takes 1 ms and 1 µs for each point of a rank. It logs its runs.
# $HOOK may change what it does.
stand_in() {
  manygpu new 30_grid >/dev/null
  sed -i 's/"title"/"dimensions": 2, &/' "$check"
  cat >stand-ins/grid <<'END'
#!/usr/bin/env bash
echo "${0##*/} $* on ${MANYGPU_SIM:-}" >>runs
size=100 pass=true more='' gpus=8 scale=1
while (($# > 0)); do
  case $1 in
    --gpus) ranks=$2 ;;
    --size) size=$2 ;;
  esac
  shift
done
end() { echo "$2" >&2 && exit "$1"; }
eval "${HOOK:-}"
for ((rank = 0; rank < ranks; ++rank)); do devices+=${devices:+,}$((rank % gpus)); done
seconds=$((scale * (1000 + size * size / ranks)))e-6
echo "{\"lesson\": \"30_grid\", \"devices\": [$devices], \"size\": $size, \"pass\": $pass, ${more//TIME/$seconds} \"seconds\": $seconds}"
$pass
END
  chmod +x stand-ins/grid
  for program in build/{sim,cuda}/bin/30_grid{,_solution}; do cp stand-ins/grid "$program"; done
}

# usage: real_gpus NAME...
real_gpus() {
  mkdir -p build/probe
  printf '%s\n' "$@" >build/probe/names
  printf '#!/bin/sh\necho a stand-in\n' >stand-ins/nvcc
  # shellcheck disable=SC2016 # The probe expands it.
  printf '#!/bin/sh\n[ "$1" = --names ] && cat build/probe/names\ngrep -q . build/probe/names\n' \
    >build/probe/gpu_probe
  chmod +x stand-ins/nvcc build/probe/gpu_probe
  stand-ins/nvcc >build/probe/gpu_probe.nvcc
  export HOOK="gpus=$#" CUDACXX=nvcc
}

scaling() { manygpu -- scaling "$@"; }
on_gpus() { "$RUNNER" --nvcc nvcc -- scaling "$@"; }
by_make() { make --old-file=configure scaling BACKEND=sim MANYGPU_SITE=none L=30 "$@"; }
file_says() { expect 0 cat "$1" && says "$2"; }

test_figures_use_the_work_that_was_done() {
  stand_in
  expect 0 scaling 30
  says "Running the solution .* modelled on the simulated machine pcie\."
  says "Strong.* 1 1 100 11.0000 1.00 100% 2 2 100 6.0000 1.83 92% 4 4 100 3.5000 3.14 79% 8 8 100 2.2500 4.89 61% Weak"
  says "Weak.* 2 2 140 10.8000 1.96 2.00 100% 4 4 200 11.0000 4.00 4.00 100% 8 8 280 10.8000 7.84 7.99 100%"
  file_says runs "--gpus 8 --json on gpus=8 .*--size 280 --gpus 8 --json on check=off,gpus=8"
  file_says build/sim/scaling/30_grid_solution.pcie.json '"speed_up": 4.88.*"timing": "modelled", "version": 1'
  file_says build/sim/scaling/30_grid_solution.pcie.svg "modelled speed-up.*>ideal<.*>4.89<.*modelled efficiency.*>ideal<"

  # shellcheck disable=SC2016 # The stand-in expands it.
  HOOK='scale=$((size / 100)) more="\"iterations\": $scale,"' expect 0 scaling 30
  says "4 4 200 22.0000 8.00 4.00 100% each GPU has 2.00 times the work"
  HOOK='more="\"nonzeros\": 5,"' expect 0 scaling 30
  says "4 4 200 11.0000 1.00 1.00 25% each GPU has 0.25 times the work"
}

test_other_studies_get_other_files() {
  stand_in
  expect 0 scaling 30
  MANYGPU_SIM=machine=dgx-1 expect 0 scaling 30
  MANYGPU_SIM="machine=dgx-1, peer=none,trace=t.json" expect 0 scaling 30
  says "machine dgx-1, with peer=none\."
  expect 0 scaling 30 --size 10 --source "../<a> & b"
  says "2 2 14 "
  file_says build/sim/scaling/30_grid_solution.pcie.size-10-source-..-a-b.svg "&lt;a&gt; &amp; b"
  expect 0 scaling 30 --source "$(printf '%0300d' 1)"
  expect 0 scaling 30 --source "$(printf '%0300d' 2)"
  echo "// mine" >>lessons/30_grid/main.cu
  expect 0 scaling 30
  says "Running your program.*scaling/30_grid.pcie.svg"
  local charts=(build/sim/scaling/*.svg)
  ((${#charts[@]} == 7)) || fail "seven studies left ${#charts[@]} charts"
}

test_shared_gpus_are_no_scaling() {
  stand_in
  real_gpus Fast Fast Slow
  expect 0 on_gpus 30
  says "measured on 2 x Fast and 1 x Slow on "
  says " 3 3 100 4.3330 2.54 85% 4 3 100 3.5000 - - not scaling: ranks share a GPU, and take 0.81 times as long as 3 ranks"
  never_says "modelled|Weak.* 4 3 "
  real_gpus Fast
  expect 0 on_gpus 30
  says "8 1 100 2.2500 - - not scaling.*One GPU cannot show scaling"
  never_says "Weak"
  file_says build/cuda/scaling/*.1-x-Fast-on-*.svg "measured time, ms"
  never_says "speed-up|ideal"
  real_gpus
  expect 77 on_gpus 30
  says "no GPU answers"
  HOOK='((ranks < 8)) || ranks=7' expect 0 scaling 30
  says "8 7 100 [0-9.]+ - - not scaling: the program used 7 GPUs"
}

test_processes() {
  stand_in
  sed -i 's/"title"/"needs": ["mpi"], &/' "$check"
  # shellcheck disable=SC2016 # The launcher expands it.
  printf '#!/bin/sh\necho "launched $1 $2" >>runs\nshift 2\nexec "$@"\n' >stand-ins/launcher
  chmod +x stand-ins/launcher
  export MANYGPU_LAUNCHER=launcher HOOK='gpus=2'
  MANYGPU_SIM=gpus=2 MANYGPU_SIM_NODES=2 expect 0 scaling 30
  says "MANYGPU_SIM_NODES=2.* 4 4 100 3.5000 3.14 79% 8 4 100 2.2500 - - not scaling.* as long as 4 ranks"
  file_says runs "launched -n 8 30_grid_solution --gpus 8"
  CUDA_VISIBLE_DEVICES=3,5 expect 0 scaling 30
  says "1.83 92% 4 2 100 3.5000 - - not scaling"
  HOOK='((ranks < 4)) || echo "note: some processes share a GPU" >&2' expect 0 scaling 30
  says "1.83 92% 4 4 100 3.5000 - - not scaling"
  never_says "notes:"
  HOOK='echo "note: where PEs share a GPU, a variant is left out" >&2' expect 0 scaling 30
  says "The program notes: where PEs share a GPU, a variant is left out"
}

# shellcheck disable=SC2016 # The stand-in expands its hooks.
test_a_bad_run_spoils_only_its_row() {
  stand_in
  HOOK='case $ranks in 2) pass=false ;; 4) end 3 "error: a race" ;; esac' expect 1 scaling 30
  says "2 - 100 - - - wrong answer 4 - - - - - mistake: a race 8 8 100 2.2500 4.89 61%"
  says "went wrong was: MANYGPU_SIM=gpus=8 build/sim/bin/30_grid_solution --gpus 2 "
  HOOK='case $ranks in 2) kill -SEGV $$ ;; 4) exec sleep 9 ;; esac' expect 1 manygpu --time-limit 1 scaling 30
  says "failed: it crashed.* failed: it was stopped after 1 s.* 4.89 61%"
  HOOK='case $ranks in 1) end 2 "error: not enough memory on GPU 0" ;; 4) end 77 "cannot run here: no link" ;; esac' \
    expect 0 scaling 30
  says "does not fit: not enough memory on GPU 0 2 2 100 6.0000 1.00 100% 4 - - - - - refused: no link 8 8 100 2.2500 2.67 67%"
  says "8 8 200 6.0000 4.00 4.00 100% .*relative to 2 GPUs"
  HOOK='end 77 "cannot run here: forbidden"' expect 77 scaling 30
  never_says "chart"
  HOOK='((ranks == 1)) || end 1 "exercise 2 is open"' expect 1 scaling 30
  says "exercise 2 is open\. make 30 lists all that are open\. SOLUTION=1"
  never_says "chart| 4 - "
}

# shellcheck disable=SC2016 # The stand-in expands its hooks.
test_nothing_to_divide() {
  stand_in
  HOOK='scale=$((ranks > 1))' expect 0 scaling 30
  says "nothing to time 2 2 100 6.0000 1.00 100%"
  sed -i 's/"title"/"divides_work": false, &/' "$check"
  HOOK='scale=0' expect 0 scaling 30
  says "divides no work.* time, ms 1 1 100 0.0000 2 2 100 0.0000"
  expect 0 cat build/sim/scaling/*
  never_says "nan|inf|null"
}

# shellcheck disable=SC2016 # The stand-in expands its hook.
test_one_variant_is_compared() {
  stand_in
  export HOOK='gpus=4; ((ranks > 4)) && best=slow || best=best
    more="\"variants\": {\"other\": {\"seconds\": 9}, \"$best\": {\"seconds\": TIME}},"'
  MANYGPU_SIM=gpus=4 expect 0 scaling 30
  says "as long as 4 ranks; variant slow .*those of the variant best\."
  file_says runs "solution --variant best --gpus 4 .*solution --gpus 8 .*--size 200 --variant best"
}

test_bad_requests() {
  stand_in
  manygpu new powers --kind project >/dev/null
  manygpu new multiples --kind hunt >/dev/null
  for flag in --gpus --devices=0,1; do
    expect 2 scaling 30 "$flag" 2
    says "leave ${flag%=*} out of ARGS"
  done
  expect 2 scaling multiples
  says "a bug hunt .* has no scaling"
  expect 2 scaling powers --size 3
  says "takes no ARGS"
  expect 77 on_gpus powers
  says "add BACKEND=sim"
  [[ ! -e runs ]] || fail "a program was started"
  HOOK='end 2 "error: unknown flag"' expect 2 scaling 30 --sise 3
  says "error: unknown flag"
  never_says "Strong"
  rm -r solutions
  expect 2 manygpu --solution scaling 30
  says "has no solution of 30_grid"
}

test_through_make() {
  stand_in
  ln -s "$project/Makefile" .
  ln -s "$project"/tools/{course.mk,site} tools/
  ln -s "$RUNNER" build/sim/bin/manygpu
  echo "// mine" >>lessons/30_grid/main.cu
  expect 0 by_make SOLUTION=0 ARGS="--size 10"
  says "Running your program.* 8 8 10 "
  expect 0 by_make SOLUTION=1 IN_LONG_JOB="env HOOK=scale=2"
  says "Running the solution on the simulator\..* 1 1 100 22.0000"
  expect 2 by_make TIME_LIMIT="no end"
  says 'time limit must be a whole number from 1 up, not "no end"'
}

slow_a_project() {
  manygpu new powers --kind project >/dev/null
  "$SIMCC" "-I$project" -Xcompiler=-fopenmp solutions/projects/powers/main.cu -o build/sim/bin/powers_solution
  MANYGPU_SIM=gpus=4 expect 0 scaling powers
  says " 4 4 - [0-9.]+ [23]\.[0-9]+ [0-9]+% 8 4 - [0-9.]+ - - not scaling.*The input is n=400000"
  echo 'int main() {}' >lessons/projects/powers/main.cu
  "$SIMCC" lessons/projects/powers/main.cu -o build/sim/bin/powers
  expect 1 scaling powers
  never_says "%"
}

# usage: run_solution MACHINE NUMBER [FLAGS...]
run_solution() {
  local lesson
  lesson=$(basename "$project/lessons/$2"_*)
  [[ -d lessons/$lesson ]] || lay_out "$lesson"
  ln -sfn "$project/solutions" solutions
  ln -sf "$(dirname "$RUNNER")/${lesson}_solution" build/sim/bin/
  MANYGPU_SIM=machine=$1 expect 0 scaling "${@:2}"
}

# The times in µs, from the table whose title begins so.
microseconds_in() {
  awk -v title="^$1" '$0 ~ title { on = 1 } NF == 0 { on = 0 } on && $1 + 0 > 0 { print 1000 * $4 }' | xargs
}

# usage: require_near SAID FOUND
# Each is a list of four times. They may differ by a twentieth, and by rounding.
require_near() {
  echo "$1 $2" | awk 'NF != 8 { exit 1 }
    { for (i = 1; i <= 4; ++i) if (($i - $(i + 4)) ^ 2 > (0.05 * $i + 0.5) ^ 2) exit 1 }' ||
    fail "the page says \"$1\", but the times are \"$2\""
}

# Runs the commands of one part of the lab, and compares the tables in its answer.
lab_part() {
  local part commands machine number flags series said
  part=$(sed -n "/^## Part $1/,/^<\/details>/p" "$project/lessons/scaling_lab/README.md")
  commands=$(sed -nE 's/^ *MANYGPU_SIM=machine=(\S+) make scaling L=([0-9]+)( ARGS="(.*)")?$/\1 \2 \4/p' <<<"$part")
  (($(wc -l <<<"$commands") == 2)) || fail "part $1 should run on two machines"
  while read -r machine number flags; do
    # shellcheck disable=SC2086 # The flags are several words.
    run_solution "$machine" "$number" $flags
    for series in "${@:2}"; do
      said=$(grep -F "| \`$machine\`, ${series%:*} |" <<<"$part" | cut -d '|' -f 3- | tr -d '|')
      require_near "$said" "$(microseconds_in "${series#*:}" <<<"$output")"
    done
  done <<<"$commands"
}

slow_lab_copies() { lab_part 1 strong:Strong weak:Weak; }
slow_lab_halos() { lab_part 2 strong:Strong weak:Weak; }
slow_lab_all_reduce() { lab_part 3 times:This; }

slow_example_in_the_manual() {
  local title
  run_solution pcie 01
  for title in "Strong scaling:" "Weak scaling:"; do
    require_near "$(sed '/^```$/d' "$project/docs/scaling.md" | microseconds_in "$title")" \
      "$(microseconds_in "$title" <<<"$output")"
  done
}

"$1"
