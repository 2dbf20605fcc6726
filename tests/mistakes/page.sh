#!/usr/bin/env bash
# usage: page.sh ROOT
# Checks that docs/mistakes.md has a heading, a fix and an entry in its index for each kind of finding
# in the simulator's source, and no heading for a kind that does not exist.
# shellcheck disable=SC2016  # The backticks are Markdown's.
set -euo pipefail
export LC_ALL=C
cd "$1"
page=docs/mistakes.md

# Mistakes and warnings have a table. Notes and advice are named where they are made, so any string
# with a kind's hyphenated form counts, as does a single word that begins a note or a piece of advice.
kinds_in_source() {
  local others='cuda-aware|initial-exec|linux-vdso|manygpu-trace'
  {
    grep -oP '\{"\K[a-z-]+(?=",)' sim/settings/kinds.cpp
    grep -rhozP --include='*.[ch]pp' --exclude-dir={simcc,toolkit} \
      '"\K[a-z]+(-[a-z]+)+(?=")|(_kind =|"note",\s*\{|(note_once|advice\.push_back)\(\s*\{)\s*"\K[a-z]+(?=")' sim |
      tr '\0' '\n'
  } | grep -vxE "$others" | sort -u
}

status=0
# compare WHAT: standard input must list each kind once.
compare() {
  diff --unchanged-line-format= --old-line-format="$page lacks the $1 of %L" \
    --new-line-format="$page has an extra $1 for %L" <(kinds_in_source) <(sort) || status=1
}

compare heading < <(grep -oP '^### `\K[^`]+(?=`$)' "$page")
compare fix < <(awk -F '`' '/^#/ { kind = $2 } /^\*\*Fix:\*\*/ { print kind }' "$page")
compare "index entry" < <(sed '/^## /q' "$page" | grep -oP '\[`([^`]+)`\]\(#\K\1(?=\))')
exit "$status"
