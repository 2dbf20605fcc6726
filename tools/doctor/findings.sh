# shellcheck shell=bash
# How the doctor speaks, and what it remembers for the table of lessons.

# Why a back end does not work, under `sim` or `cuda`; and why one lacks something that a lesson may
# need, under a key such as `cuda managed`.
declare -A obstacle=()

section() { printf '\n%s\n' "$1"; }

# usage: finding STATE SUBJECT TEXT [MEND]
finding() {
  local paragraph lead
  printf -v lead '  %-8s%-20s' "$1" "$2"
  for paragraph in "$3" ${4:+"To fix: $4"}; do
    fold -s -w 70 <<<"$paragraph" | while IFS= read -r line; do
      printf '%-30s%s\n' "$lead" "${line% }"
      lead=''
    done
    lead=''
  done
}

# usage: rule_out REASON KEY...
# The first reason stays.
rule_out() {
  local key
  for key in "${@:2}"; do : "${obstacle[$key]:=$1}"; done
}

works() { [[ -z ${obstacle[$1]:-} ]]; }
obstacle_to() { echo "${obstacle[$1]}"; }

# usage: install_advice PACKAGE...
install_advice() { echo "sudo apt-get install $*; or without root: conda env create -f environment.yml"; }

# usage: report_probe NAME SUBJECT MEND [PROGRAM]
# Tells how a probe went, from its build to its run. Succeeds if it did.
report_probe() {
  local step=$1 program=${4:-$1}
  if succeeded "$step"; then
    finding ok "$2" "$(tail -n 1 "${work:?}/$step.log")"
    return
  fi
  succeeded "$program.build" || step=$program.build
  case $(status_of "$step") in
    '') finding skipped "$2" "its probe was built, but the job ended before it could run" ;;
    77) finding absent "$2" "$(said_by "$step")" "$3" ;;
    *) finding FAILED "$2" "$(said_by "$step") (see $work/$step.log)" "$3" ;;
  esac
  return 1
}
