#!/usr/bin/env bash
# usage: run_tests.sh BUILD_FOLDER [CTEST FLAGS...]
# Runs CTest, and then says why tests were skipped. CTest counts those among the passed ones, and hides
# what they printed. In a build for GPUs, `-j N` is lowered to the slots that this machine has.
set -uo pipefail
log=$1/Testing/Temporary/LastTest.log
flags=("${@:2}")

for ((i = 1; i < ${#flags[@]}; ++i)); do
  [[ ${flags[i - 1]} == -j && -x $1/bin/gpu_slots ]] || continue
  flags[i]=$("$1/bin/gpu_slots" "${flags[i]}") || exit
  export OMP_WAIT_POLICY=${OMP_WAIT_POLICY:-passive} # Each test has a thread for every core.
  echo "Slots for tests that run in parallel: ${flags[i]}"
done

rm -f "$log"
ctest --test-dir "$1" --output-on-failure "${flags[@]}"
status=$?

[[ ! -f $log ]] || awk '
  /^[0-9]+\/[0-9]+ Test: / && !open { name = $3; open = 1; reason = "it gave no reason"; ++tests }
  sub(/^Test skipped: /, "") { reason = $0 }
  $0 == "<end of output>" { ended = NR }
  ended && NR <= ended + 4 && /^Skip regular expression found/ {
    if (!count[reason]++) { reasons[++kinds] = reason; example[reason] = name }
    ++skipped
  }
  index($0, "\"" name "\" end time: ") == 1 { open = 0 }
  END {
    if (!skipped) exit
    printf "\n%d of these %d tests were skipped, and have not passed:\n", skipped, tests
    for (i = 1; i <= kinds; ++i) {
      more = count[reasons[i]] - 1
      printf "  %s%s: %s\n", example[reasons[i]], more ? " and " more " more" : "", reasons[i]
    }
  }' "$log"
exit "$status"
