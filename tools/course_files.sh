#!/usr/bin/env bash
# usage: course_files.sh files|links
# Lists the files, or the symbolic links, that make up the course, one per line, for an installation or
# a handout. It asks no git, since a copy has none. Students' programs are not listed: a copy gets the
# pristine starters. A link that would lead nowhere in a copy counts as the file that it names.
set -euo pipefail
cd "$(dirname "$0")/.."
wanted=$1

entries=(.clang-format .clang-tidy .devcontainer .github .gitignore CMakeLists.txt CMakePresets.json
  CITATION.cff CONTRIBUTING.md LICENSE Makefile README.md assignment.json environment.yml site.conf
  apps cmake common docs examples sim slides solutions support tests tools)

# What editors, patches and builds leave behind.
litter=(-name build -o -name node_modules -o -name .git -o -name .cache -o -name '*~' -o -name '#*'
  -o -name '.#*' -o -name '.*.sw?' -o -name '*.orig' -o -name '*.rej' -o -name '*.bak' -o -name '*.o'
  -o -name a.out -o -name .ipynb_checkpoints -o -name __pycache__)

candidates() {
  local entry
  for entry in "${entries[@]}"; do
    [[ ! -e $entry ]] || find "$entry" \( "${litter[@]}" \) -prune -o ! -type d -print
  done
  # Anything else in a lesson's folder may be somebody's answer.
  find lessons -name README.md -o -name hints.md -o -name check.json -o -name '*.png' -o -name '*.svg'
}

is_link_within_course() {
  local target
  [[ -L $1 && -e $1 && $(readlink "$1") != /* ]] || return
  target=$(realpath --relative-to=. "$1")
  [[ " ${entries[*]} " == *" ${target%%/*} "* ]]
}

# An instructor's hidden runs, under any name. Pages and programs may mention their key.
hidden_runs() {
  candidates | grep -vE '\.(md|sh|[ch]pp)$' | xargs -d '\n' grep -lsF -d skip '"hidden_runs"'
}

candidates | grep -vxFf <(hidden_runs) | LC_ALL=C sort | while IFS= read -r path; do
  if is_link_within_course "$path"; then
    [[ $wanted != links ]] || echo "$path"
  elif [[ $wanted == files && -f $path ]]; then
    echo "$path"
  fi
done
