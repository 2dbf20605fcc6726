#!/usr/bin/env bash
# usage: faults.sh BIN_FOLDER
# Spoils a copy of the pages in one way at a time, and expects the checks to notice.
set -euo pipefail
bin=$(cd "$1" && pwd)
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir "$work/a copy"
cd "$work/a copy"
cp -R "$root"/{common,docs,lessons,slides,solutions,support,tools} .
page=lessons/04_reduce/README.md
solution=solutions/04_reduce/main.cu

# usage: expect STATUS TEXT COMMAND...
expect() {
  local status=0
  "${@:3}" >"$work/said" 2>&1 || status=$?
  if ((status != $1)) || { [[ -n $2 ]] && ! grep -qF -- "$2" "$work/said"; }; then
    cat "$work/said"
    echo "line ${BASH_LINENO[*]}: expected status $1 and \"$2\"; the status was $status"
    exit 1
  fi
}

# usage: spoilt FILE SED_SCRIPT STATUS TEXT COMMAND...
spoilt() {
  cp "$1" "$work/kept"
  sed "$2" "$work/kept" >"$1"
  expect 1 "" cmp -s "$1" "$work/kept"
  expect "${@:3}"
  cp "$work/kept" "$1"
}

structure=("$root/tests/pages/structure.sh" . "$bin")
spoilt $page '/^## Experiment/d' 1 '"## Experiment" is missing' "${structure[@]}"
spoilt $page '/^## Read next/d' 1 '"## Read next" is missing' "${structure[@]}"
spoilt $page 's|docs.nvidia.com|example.com|' 1 "no link to NVIDIA's documentation" "${structure[@]}"
spoilt $page 's/, or 45 for the short path.*/./' 1 'names no short path' "${structure[@]}"
spoilt $page 's/or 45 for/or 46 for/' 1 'at most 45 minutes' "${structure[@]}"
spoilt $page 's/(exercises 2, 3 /(exercises 1, 3 /' 1 'not that of check.json' "${structure[@]}"
spoilt $page '/details>/d' 1 'not within <details>' "${structure[@]}"
spoilt $page 's|docs/performance|docs/nowhere|' 1 'nowhere.md has no target' "${structure[@]}"
spoilt lessons/README.md 's/^## CUDA on one GPU/## CUDA/' 1 '#cuda-on-one-gpu has no' "${structure[@]}"
spoilt lessons/04_reduce/hints.md '/^### Approach/d' 1 'lacks its three hints' "${structure[@]}"
# shellcheck disable=SC2016 # The dollar is sed's.
for kind in projects hunts; do
  folders=(lessons/"$kind"/*/)
  spoilt "${folders[0]}README.md" '$ a [gone](../nowhere.md)' 1 'nowhere.md has no target' "${structure[@]}"
done

rm lessons/*/main.cu # Nothing may depend on the students' files.
update=("$bin/manygpu" --build "$bin/.." pages 04)
check=("${update[@]}" --dry-run)
printf '<!-- generated: %s -->\n<!-- end -->\n' 'exercise 5' 'output --size 1K' >$page
expect 1 'is stale' "${check[@]}"
expect 0 'updated' "${update[@]}"
expect 0 'is fresh' "${check[@]}"
spoilt $solution 's/sums.r. = std/sums[r] += std/' 1 '+= std::accumulate' "${check[@]}"
spoilt $page 's/^PASS */PASS 9/' 1 'is stale' "${check[@]}"
spoilt $page 's/size 1024/size 1025/' 1 'is stale' "${check[@]}"
spoilt $page 's/ ms /1 ms /' 0 'is fresh' "${check[@]}"
spoilt $page 's/exercise 5/exercise 9/' 1 'has no exercise 9' "${check[@]}"
spoilt $page 's/: output/: outcome/' 1 'no block kind' "${check[@]}"
spoilt $page 's/size 1K -->/size nonsense -->/' 1 'status 2, not 0' "${check[@]}"
spoilt $page '/<!-- end/d' 1 'has no <!-- end -->' "${check[@]}"

mistake() { printf '%s\n' '<!-- generated: mistake' "$@" '-->' '<!-- end -->' >$page; }
mistake '- no line has this'
expect 1 'no longer applies' "${check[@]}"
# A small program stands in for the solution, since it compiles quickly.
echo 'int main() { return 3; }' >$solution
mistake '- return 3' '+ return 0'
expect 1 'status 0, not 3' "${check[@]}"
