#!/usr/bin/env bash
# usage: manual.sh ROOT
# Checks that the manual's links have targets, that its index names every page, that the README names every
# lesson, and that its diagnosis is still the one on a lesson's page, which a real run keeps fresh.
set -euo pipefail
# shellcheck source=tests/pages/links.sh
source "$(dirname "$0")/links.sh"
cd "$1"

for page in README.md CONTRIBUTING.md docs/*.md; do check_links "$page"; done
for page in docs/*.md; do
  [[ $page == docs/README.md || $(grep -c "^| \[[^|]*](${page#docs/}) |" docs/README.md) == 1 ]] ||
    complain "docs/README.md must have one row for $page"
done
for page in lessons/[0-9]*/README.md; do
  grep -qF "]($page)" README.md || complain "README.md lacks $page"
done

diagnosis=$(sed -n '/^error: /,/^```/p' README.md)
[[ -n $diagnosis && $(cat lessons/*/README.md) == *"$diagnosis"* ]] ||
  complain "README.md: its diagnosis is on no lesson's page"
exit "$status"
