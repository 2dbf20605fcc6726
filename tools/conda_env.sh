#!/usr/bin/env bash
# usage: conda_env.sh FOLDER PACKAGE... [--no-deps PACKAGE...]
# Installs packages from conda-forge in FOLDER, unless the same ones are already there. Those after
# --no-deps come without what they depend on, which is enough to compile against them.
set -euo pipefail
folder=$1
shift

[[ $(cat "$folder/.packages" 2>/dev/null) == "$*" ]] && exit 0
whole=() bare=()
for word in "$@"; do
  if [[ $word == --no-deps || ${#bare[@]} -gt 0 ]]; then bare+=("$word"); else whole+=("$word"); fi
done
flags=(--yes --quiet --prefix "$folder" --override-channels -c conda-forge)
for installer in micromamba mamba conda; do
  command -v $installer >/dev/null || continue
  echo "Installing $* in $folder"
  $installer create "${flags[@]}" "${whole[@]}"
  ((${#bare[@]} == 0)) || $installer install "${flags[@]}" "${bare[@]}"
  echo "$*" >"$folder/.packages"
  exit 0
done
echo "error: installing $* needs micromamba, mamba or conda, and none is on the PATH" >&2
exit 1
