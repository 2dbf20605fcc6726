#!/usr/bin/env bash
# usage: lint.sh [--fix]
# Checks the tracked files' format, scripts, layers, types and starters, then runs clang-tidy. --fix only
# reformats.
set -euo pipefail
cd "$(dirname "$0")/.."

# Students edit lessons/, the starters are made from the solutions, and old editions never change.
# A symbolic link would be checked twice, and reformatting would replace it by a file.
tracked() {
  git ls-files --stage -- ':!lessons' ':!tools/starters' ':!*/editions/*' |
    awk -F '\t' '!/^120000/ { print $2 }' | grep -E "$1"
}
sources='\.(h|hpp|cpp|cu|hip)$'

tools/setup.sh lint
if [[ ${1:-} == --fix ]]; then
  tracked "$sources" | xargs clang-format -i
  exit
fi

echo "clang-format"
tracked "$sources" | xargs clang-format --dry-run --Werror
echo "shellcheck"
tracked '\.sh$|^\.ci/run$|/run_autograder$' | xargs shellcheck --external-sources --source-path=SCRIPTDIR
echo "layers of the simulator"
tools/lint_layers.sh sim
echo "tsc"
tools/timeline/check_types.sh
tools/slides/check_types.sh
tools/website/setup.sh
tools/slides/node_modules/.bin/tsc --project tools/website
echo "pyright"
pyright() { npm exec --yes --package pyright@1.1.414 -- pyright --warnings --project "$@"; }
for project in tools/debug tests/bench tests/files support/sparse/matrix_market; do
  pyright "$project"
done
pyright tools/website --pythonpath build/website-tools/bin/python
echo "notebook, dev container and workflows"
tools/lint_hosted.sh
echo "starters"
L='' tools/course.sh sim starters --dry-run
echo "clang-tidy"
tools/tidy.sh
