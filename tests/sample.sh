#!/usr/bin/env bash
# usage: [COMMIT=hash] [ONE_IN=30] [ONLY=regex] sample.sh BUILD_FOLDER [CTEST FLAGS...]
# Runs the sample of the tests labeled `full` that a commit's hash chooses. It has none of those that are
# also labeled `long`. ONLY narrows the choice by name, and -N lists the sample.
set -euo pipefail
export LC_ALL=C
build=${1:?usage: [COMMIT=hash] [ONE_IN=30] [ONLY=regex] sample.sh BUILD_FOLDER [CTEST FLAGS...]}
project=$(cd "$(dirname "$0")/.." && pwd)
readonly one_in=${ONE_IN:-30}

# An exported tree has no commit, so the hash of its files stands in for one.
own_hash() (
  cd "$project"
  [[ -e .git ]] && git rev-parse --verify --quiet HEAD && exit
  tools/course_files.sh files | xargs -d '\n' cat | sha1sum
)
commit=${COMMIT:-$(own_hash)}
commit=${commit:0:7}

# Prints the numbers of the candidates, in the order of a hash of the commit and their names. Their
# fixtures are left out, since CTest adds those when it runs the sample.
ranked() {
  ctest --test-dir "$build" -N -R "${ONLY:-.}" --fixture-exclude-any . -L '^full$' -LE '^long$' |
    awk -v seed="$(cksum <<<"$commit")" '
      BEGIN {
        prime = 67108859  # Its square is still exact in a double.
        base = 256 + seed % (prime - 256)
        for (i = 1; i < 256; ++i) code[sprintf("%c", i)] = i
      }
      sub(/^ *Test +#/, "") {
        hash = 0
        for (i = index($0, " ") + 1; i <= length($0); ++i)
          hash = (hash + code[substr($0, i, 1)]) * base % prime
        print (hash * hash + base) % prime, $1 + 0
      }' | sort -n | cut -d ' ' -f 2
}

numbers=$(ranked | sed -n "1~${one_in}p" | paste -sd ,)
[[ -n $numbers ]] || { echo "error: $build has no tests to choose from" >&2 && exit 2; }

echo "To run this sample again: COMMIT=$commit ${ONE_IN:+ONE_IN=$ONE_IN }${ONLY:+ONLY=${ONLY@Q} }tests/sample.sh $build"
exec "$project/tools/run_tests.sh" "$build" -I "0,0,0,$numbers" "${@:2}"
