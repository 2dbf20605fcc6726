#!/usr/bin/env bash
# usage: setup.sh
# Installs MkDocs into build/website-tools, and the slides' tools. Once that is done, it needs no network.
set -euo pipefail
cd "$(dirname "$0")/../.."

tools/conda_env.sh build/website-tools python=3.12 mkdocs=1.6 mkdocs-material=9.7 markdown-it-py=4 html5lib=1.1 || {
  echo "  The website is made with MkDocs, from conda-forge; see docs/website.md." >&2
  exit 1
}
tools/slides/setup.sh
