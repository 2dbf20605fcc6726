#!/usr/bin/env bash
# Prints what every case of a conformance program prints, each run in a process or job of its own on
# one GPU. Cases whose names match the pattern are left out.
# Usage: transcript.sh PROGRAM [PATTERN]
set -euo pipefail

program=${1:?usage: transcript.sh PROGRAM [PATTERN]}
left_out=${2:-^$}
launch=$(dirname "$0")/../../tools/launch.sh
readonly no_gpu=77

visible=${CUDA_VISIBLE_DEVICES-0}
export CUDA_VISIBLE_DEVICES=${visible%%,*}

cases=$("$program")
while read -r name processes; do
  if [[ $name =~ $left_out ]]; then continue; fi
  echo "== $name"
  status=0
  timeout --kill-after=5 60 ${processes:+"$launch" "$processes"} "$program" "$name" </dev/null ||
    status=$?
  if ((status == no_gpu)); then exit "$no_gpu"; fi
  if ((status != 0)); then echo "exit status $status"; fi
done <<<"$cases"
