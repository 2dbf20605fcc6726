#!/usr/bin/env bash
# Fails, with the difference, unless a conformance program prints what was recorded. Cases whose names
# match the pattern are left out.
# Usage: compare.sh PROGRAM RECORDING [PATTERN]
set -euo pipefail

program=${1:?usage: compare.sh PROGRAM RECORDING [PATTERN]}
recording=${2:?usage: compare.sh PROGRAM RECORDING [PATTERN]}
left_out=${3:-^$}

recorded=$(awk -v left_out="$left_out" '/^== / { skip = $2 ~ left_out } !skip' "$recording")
seen=$("$(dirname "$0")/transcript.sh" "$program" "$left_out")
diff --unified=1 --show-function-line='^\(==\|--\) ' --label recorded --label seen \
  <(echo "$recorded") - <<<"$seen"
