#!/usr/bin/env bash
# usage: check_types.sh
# Checks the types of the website's Python and JavaScript, and of its tests.
set -euo pipefail
cd "$(dirname "$0")"

./setup.sh
../slides/node_modules/.bin/tsc
npm exec --yes --package pyright@1.1.414 -- pyright --warnings --pythonpath ../../build/website-tools/bin/python
