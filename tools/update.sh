#!/usr/bin/env bash
# usage: update.sh          updates the course in the current folder; see docs/updating.md
#        update.sh --list   prints "FINGERPRINT PATH" for each path on the standard input
# A file is replaced or removed only if it is still what the course once gave, and none is ever merged.
# A course of release 1 runs this script from a pipe, so it must need no other file of this release.
set -euo pipefail

# The fingerprints of what the course gave. With git, history has them, except during an update.
record=.manygpu/fingerprints
work=.manygpu/update

declare -A new=()       # path: its fingerprint in the new course, which is laid out in $work/new
declare -A current=()   # path: its fingerprint in this folder
declare -A given=()     # the keys are "FINGERPRINT PATH", for every file that holds nobody's work
declare -A kept_name=() # path: where it goes if it is in the way
declare -A edited=()    # the keys are the paths of the student's work
moved=() written=0 removed=0

refuse() {
  printf 'error: %s\n' "$1" >&2
  printf '  %s\n' "${@:2}" "Nothing was changed." >&2
  exit 2
}

# ---- Which files hold somebody's work

fingerprint() { sha256sum | cut -c 1-16; }

list() {
  local path files=()
  while IFS= read -r path; do
    if [[ -L $path ]]; then
      echo "link-$(readlink -- "$path" | fingerprint) $path"
    elif [[ -f $path ]]; then
      files+=("$path")
    fi
  done
  ((${#files[@]} == 0)) || sha256sum --zero -- "${files[@]}" | tr '\0' '\n' | cut -c 1-16,66-
}

list_folder() (cd "$1" && find . ! -type d -printf '%P\n' | list)

# usage: was_given PATH <CONTENTS
# Some editors add carriage returns or a byte order mark to a file that was only opened.
was_given() {
  [[ -n ${given["$(LC_ALL=C sed '1s/^\xef\xbb\xbf//; s/\r$//' | fingerprint) $1"]:-} ]]
}

# shellcheck disable=SC2094 # It only reads the file.
is_untouched() {
  [[ -n ${given["${current[$1]} $1"]:-} ]] || { [[ ! -L $1 ]] && was_given "$1" <"$1"; }
}

# Sets `obstacle` to the link or file that stands where a folder above this path should be.
has_obstacle() {
  local rest=$1
  obstacle=
  while [[ $rest == */* ]]; do
    rest=${rest%/*}
    if [[ -L $rest || (-e $rest && ! -d $rest) ]]; then obstacle=$rest; fi
  done
  [[ -n $obstacle ]]
}

# Reads $work/new, $work/old.txt and this folder.
take_stock() {
  local print path
  list_folder "$work/new" >"$work/new.txt"
  while read -r print path; do new[$path]=$print; done <"$work/new.txt"

  LC_ALL=C sort -u "$work"/{old,new}.txt >"$work/given.txt"
  while read -r print path; do
    if [[ $path =~ ^tools/starters/(.*)\.cu$ || $path =~ ^tools/editions/[^/]*/(.*)/starter\.cu$ ]]; then
      given["$print lessons/${BASH_REMATCH[1]}/main.cu"]=1
    elif [[ $path =~ ^lessons/(.*)/main\.cu$ && -n ${new[$path]:-} ]]; then
      # Only a starter gives way to a starter: git's history may hold a lesson that the student pushed.
      [[ ${new[$path]} != "${new[tools/starters/${BASH_REMATCH[1]}.cu]:-}" ]] || continue
    fi
    given["$print $path"]=1
  done <"$work/given.txt"

  cut -d ' ' -f 2- "$work/given.txt" | LC_ALL=C sort -u | while IFS= read -r path; do
    has_obstacle "$path" || printf '%s\n' "$path"
  done | list >"$work/current.txt"
  while read -r print path; do current[$path]=$print; done <"$work/current.txt"
}

# ---- Changing the files. Each step can be repeated, so a second run finishes an interrupted one.

choose_kept_name() {
  local number=1
  while [[ -e $1.kept-$number || -L $1.kept-$number ]]; do ((++number)); done
  # If it is gone, an interrupted update has moved it already.
  if [[ $number != 1 && (-L $1 || ! -e $1) ]]; then ((number--)); fi
  : "${kept_name[$1]:=$1.kept-$number}"
}

set_aside() {
  choose_kept_name "$1"
  mv --no-target-directory -- "$1" "${kept_name[$1]}"
  moved+=("$1 is now ${kept_name[$1]}")
}

remove_file() {
  if is_untouched "$1"; then
    rm -- "$1"
    [[ $1 != */* ]] || rmdir --parents -- "${1%/*}" 2>/dev/null || true
    ((++removed))
  else
    edited[$1]=1
  fi
}

write_file() {
  local path=$1 source=$work/new/$1
  if has_obstacle "$path"; then
    # What lies behind the student's own link is not ours to change.
    [[ ! -L $obstacle ]] || { edited[$obstacle]=1 && return; }
    set_aside "$obstacle"
  elif [[ -z ${current[$path]:-} ]]; then
    [[ ! -e $path ]] || rmdir -- "$path" 2>/dev/null || set_aside "$path"
  elif [[ ${current[$path]} == "${new[$path]}" ]]; then
    [[ -x $source && ! -x $path && ! -L $path ]] || return 0
  elif ! is_untouched "$path"; then
    # A header that has moved cannot stay, since programs would include it and its successor.
    [[ -L $source && ! -L $path ]] || { edited[$path]=1 && return; }
    set_aside "$path"
  fi
  [[ $path != */* || -d ${path%/*} ]] || mkdir -p -- "${path%/*}"
  mv --force --no-target-directory -- "$source" "$path"
  ((++written))
}

change_files() {
  local path
  trap '' INT TERM HUP
  trap 'echo "error: the update is half done. Fix the above, and run it again." >&2' ERR
  set -o errtrace
  mv "$work/given.txt" "$record"
  for path in "${!current[@]}"; do [[ -n ${new[$path]:-} ]] || remove_file "$path"; done
  for path in "${!new[@]}"; do write_file "$path"; done
  # Without its cmake_install.cmake, a build folder is configured again.
  ((written + removed == 0)) || rm -f build/{sim,cuda}/cmake_install.cmake
}

start_work() {
  local status=0
  mkdir -p .manygpu
  exec 9>>.manygpu/update.lock
  # Some clusters' file systems have no locks, which gives another status.
  flock --nonblock --conflict-exit-code 9 9 2>/dev/null || status=$?
  ((status != 9)) || refuse "another update of this course is running."
  rm -rf "$work"
  mkdir "$work"
  trap 'rm -rf "$work"' EXIT
}

# ---- From an installation

# This script's own installation, or else the one that the course uses.
find_installation() {
  local script
  script=$(realpath -- "$0")
  [[ $script != */share/manygpu/course/tools/update.sh ]] || { echo "${script%/share/*}" && return; }
  tools/installed.sh 2>/dev/null
}

update_from_installation() {
  origin=$(find_installation) ||
    refuse "the installation of this course is gone, or is older than the course." \
      "To name the right one: MANYGPU_PREFIX=FOLDER make update"
  start_work
  "$origin/bin/manygpu" init "$work/new" >/dev/null
  mv "$work/new/.manygpu" "$work/state"
  if [[ -f $record ]]; then
    cp "$record" "$work/old.txt"
  else
    grep -v '^#' "$work/new/tools/release1_fingerprints.txt" >"$work/old.txt"
  fi
  take_stock
  change_files
  mv "$work/state/prefix" .manygpu/prefix
  mv "$work/new.txt" "$record"
}

# ---- From git

require_clone_at_rest() {
  local name
  [[ -e .git ]] ||
    refuse "this course is neither a git clone nor made by manygpu init, so there is nowhere to update from." \
      "Unpack the newer course in another folder, and copy your lessons and .manygpu/ into it."
  git rev-parse --git-dir >/dev/null || refuse "git cannot read this clone; see above."
  for name in MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD rebase-merge rebase-apply; do
    [[ ! -e $(git rev-parse --git-path "$name") && -z $(git ls-files --unmerged) ]] ||
      refuse "git is in the middle of a merge, or of something like one." \
        "Finish it or abort it; git status says how. After a git pull: git merge --abort"
  done
  name=$(git rev-parse --git-path index.lock)
  [[ ! -e $name ]] || refuse "another git command is running. If none is, remove $name"
}

# Runs git with an index of our own.
draft() { GIT_INDEX_FILE=$PWD/$work/index git -c core.splitIndex=false "$@"; }

# usage: check_out COMMIT FOLDER
check_out() {
  draft read-tree "$1"
  draft checkout-index --all --prefix="$work/$2/"
}

# usage: combine BASE OURS THEIRS
# Leaves THEIRS in the draft, with the student's changes from BASE to OURS, by the rules of write_file.
combine() {
  local mode blob status path above
  draft read-tree "$3"
  git diff-tree -r -z "$1" "$2" >"$work/changes"
  while read -r -d '' _ mode _ blob status && IFS= read -r -d '' path; do
    if [[ $status == D ]]; then
      [[ -n ${new[$path]:-} ]] || printf '0 %s\t%s\0' "$blob" "$path"
      continue
    fi
    if [[ $mode == 100* ]] && git cat-file blob "$blob" | was_given "$path"; then continue; fi
    above=$path
    while [[ $above == */* && -z ${new[$above]:-} ]]; do above=${above%/*}; done
    [[ -n ${new[$above]:-} ]] || above=$path
    if [[ $above != "$path" || ($mode == 100* && (-L $work/new/$path || -d $work/new/$path)) ]]; then
      choose_kept_name "$above"
      path=${kept_name[$above]}${path#"$above"}
    fi
    printf '%s %s\t%s\0' "$mode" "$blob" "$path"
  done <"$work/changes" >"$work/entries"
  draft update-index -z --index-info <"$work/entries"
}

# usage: commit_merge PARENT PARENT
commit_merge() (
  if ! { git var GIT_AUTHOR_IDENT && git var GIT_COMMITTER_IDENT; } &>/dev/null; then
    export GIT_{AUTHOR,COMMITTER}_NAME="make update" GIT_{AUTHOR,COMMITTER}_EMAIL=update@manygpu.invalid
  fi
  git commit-tree -p "$1" -p "$2" -m "Update the course from $origin" "$(draft write-tree)"
)

update_from_git() {
  local ours theirs base next staged
  require_clone_at_rest
  origin=$(git rev-parse --abbrev-ref '@{upstream}' 2>/dev/null) ||
    refuse "your branch does not track a remote branch, so there is nowhere to update from." \
      "Switch to one, or name the course's branch, as in: git branch --set-upstream-to origin/main"
  echo "Fetching $origin"
  git fetch --quiet || refuse "git could not fetch the course; see above. Is the network up?"
  ours=$(git rev-parse HEAD) theirs=$(git rev-parse '@{upstream}')
  # The fork point is found even if the instructor has replaced the history since the last fetch.
  base=$(git merge-base --fork-point "$origin" || git merge-base "$ours" "$theirs") ||
    refuse "$origin shares no history with this clone, so your edits cannot be separated from the course."

  start_work
  check_out "$base" old
  check_out "$theirs" new
  list_folder "$work/old" >"$work/old.txt"
  [[ ! -f $record ]] || cat "$record" >>"$work/old.txt"
  take_stock

  # What was committed stays committed, and what was staged stays staged.
  combine "$base" "$(git write-tree)" "$theirs"
  staged=$(draft write-tree)
  if [[ $base == "$theirs" ]]; then
    next=$ours
  elif git merge-base --is-ancestor "$ours" "$theirs"; then
    next=$theirs
  else
    combine "$base" "$ours" "$theirs"
    next=$(commit_merge "$ours" "$theirs")
  fi

  change_files
  if [[ $next != "$ours" ]]; then
    git read-tree --reset "$staged"
    git update-ref -m "make update" HEAD "$next" "$ours"
  fi
  rm "$record"
}

# ---- The command

summarize() {
  local path staying=()
  for path in "${!edited[@]}"; do
    # It may have been set aside, alone or with its folder.
    has_obstacle "$path" || [[ -d $path && ! -L $path ]] || staying+=("$path")
  done
  if ((written + removed == 0)); then
    echo "The course is up to date with $origin."
  else
    echo "Updated from $origin. Files written: $written, removed: $removed."
  fi
  if ((${#staying[@]} > 0)); then
    echo "You have edited these, so they stay as they are:"
    printf '  %s\n' "${staying[@]}" | LC_ALL=C sort
    echo "For a lesson's new starter, use make reset. For the course's version of another file,"
    echo "rename yours and run make update again."
  fi
  if ((${#moved[@]} > 0)); then
    echo "These were in the way of the new course. Your work in them is kept, but is no longer used:"
    printf '  %s\n' "${moved[@]}" | LC_ALL=C sort
  fi
}

main() {
  if [[ $* == --list ]]; then
    list
    return
  fi
  (($# == 0)) || refuse "update.sh takes no arguments."
  [[ -f tools/course.mk ]] || refuse "this folder is not a course. Change to the folder that has its Makefile."
  if [[ -f .manygpu/prefix ]]; then update_from_installation; else update_from_git; fi
  trap - ERR  # The update is whole, even if nobody reads what follows.
  summarize
}

main "$@"
