#!/usr/bin/env bash
# usage: check_types.sh
# Checks the page's JavaScript against its JSDoc types. Needs tsc, from TypeScript 4.8 or later.
set -euo pipefail
cd "$(dirname "$0")/page"

if ! command -v tsc >/dev/null; then
  echo "check_types.sh: tsc is missing; Debian and Ubuntu have it in node-typescript" >&2
  exit 1
fi
tsc --noEmit --allowJs --checkJs --strict --noImplicitReturns --noUnusedParameters --skipLibCheck \
  --target es2022 --lib es2022,dom,dom.iterable --typeRoots . ./*.js ./*.d.ts
