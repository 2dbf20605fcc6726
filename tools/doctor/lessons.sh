# shellcheck shell=bash
# Which lessons will run. Each says what it takes in its check.json.
declare -A obstacle

# usage: prospect BACKEND NEED...
# A need that ends in a question mark is optional.
prospect() {
  local key needs=("${@:2}") limits=${obstacle[$1 peers]:+, ${obstacle[$1 peers]}}
  for key in "$1" "${needs[@]/#/$1 }"; do
    works "$key" || { echo "no: ${obstacle[$key]}" && return; }
    works "${key%\?}" || limits+=", with ${obstacle[${key%\?}]}"
  done
  echo "yes$limits"
}

row() { printf '%-26s%-26s%s\n' "$@"; }

# Projects and hunts with the same prospects share a row. Hunts are checked on the simulator only.
list_lessons() {
  local place needs gpus group groups=()
  local -A members=()
  echo
  if ! succeeded CMake || ! attempt lessons cmake -P tools/doctor/lessons.cmake; then
    echo "There is no list of the lessons that will run, since CMake is needed to read their requirements."
    return
  fi
  rule_out "bad check.json" {sim,cuda}" unreadable"
  row Lessons "on the simulator" "on GPUs"
  while read -ra needs; do
    place=${needs[0]}
    [[ ${needs[1]:-} == hip ]] && gpus=hip || gpus=cuda
    set -- "$(prospect sim "${needs[@]:1}")" "$(prospect $gpus "${needs[@]:1}")"
    [[ $place == */* ]] || { row "  $place" "$@" && continue; }
    [[ $place != hunts/* ]] || set -- "$1" "not needed"
    group=$(row "  ${place%/*}" "$@")
    [[ -n ${members[$group]:-} ]] || groups+=("$group")
    members[$group]+=" ${place#*/}"
  done <"${work:?}/lessons.log"
  for group in "${groups[@]}"; do echo "$group" && fmt -w 80 <<<"   ${members[$group]}"; done
}

conclude() {
  echo
  if site_is_broken && works sim; then
    echo "Every target stops at the site file until it is fixed. The simulator works without it:"
    echo "export MANYGPU_SITE=none"
    return 1
  elif works sim && works cuda; then
    echo "Both back ends work."
  elif works sim; then
    echo "The simulator works, and that is enough for the course: BACKEND=sim."
  elif works cuda; then
    echo "The GPUs work. Without the simulator, checks judge the answer and not the technique."
  else
    echo "Neither back end works yet. Fix the first problem above, and run make doctor again."
    return 1
  fi
}
