#!/usr/bin/env bash
# Checks the workflows, the notebook and the dev container, each with its own makers' tool or the
# usual one. The tools come from conda-forge and npm, into build/.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=$PWD/build/hosted-lint
tools/conda_env.sh "$tools" actionlint=1.7 nbformat=5 nodejs=22
export PATH=$tools/bin:$PATH

actionlint .github/workflows/*.yml

python -W error -c 'import nbformat, sys; nbformat.validate(nbformat.read(sys.argv[1], 4))' \
  examples/colab/manygpu.ipynb

# The reader forgives broken JSON, which Python's does not. `true` stands in for Docker, which is
# only asked whether the container exists.
python -m json.tool .devcontainer/devcontainer.json >/dev/null
npm exec --yes --package @devcontainers/cli@0.92.0 -- \
  devcontainer read-configuration --docker-path true --workspace-folder . --log-level info >/dev/null
