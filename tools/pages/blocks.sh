# shellcheck shell=bash disable=SC2154
# The kinds of generated block, for pages.sh, which sets bin, work, lesson and place.

make_block() {
  declare -F "block_${1:-}" >/dev/null || fail "$place: there is no block kind \"${1:-}\""
  "block_$1" "${@:2}"
}

fenced() {
  echo "\`\`\`$1"
  sed 's/ *$//' "$2"
  echo '```'
}

excerpt() {
  awk -v kind="$1" -v name="$2" -f tools/pages/excerpt.awk "$3" >"$work/excerpt" ||
    fail "$place: $3 has no $1 $2"
  fenced cpp "$work/excerpt"
}

block_exercise() { excerpt exercise "${1:-}" "solutions/$lesson/main.cu"; }

block_function() { excerpt function "${1:-}" "${2:-tools/starters/$lesson.cu}"; }

nvcc_line() {
  sed -n 's|^// *\(nvcc .*\)|\1|p' "tools/starters/$lesson.cu" | grep . ||
    fail "$place: the starter has no nvcc line"
}

block_nvcc() {
  nvcc_line >"$work/nvcc"
  fenced sh "$work/nvcc"
}

# usage: run FOLDER PROGRAM STATUS [NAME=VALUE...] [-n PROCESSES] [FLAGS...]
# Leaves the command, as a student would type it, and what it printed in $work/run.
run() {
  local folder=$1 program=$2 expected=$3 settings=() launcher=() shown=() status=0
  shift 3
  while [[ ${1:-} == [A-Z]*=* ]]; do
    settings+=("$1")
    shift
  done
  if [[ ${1:-} == -n ]]; then
    launcher=(OMPI_MCA_orte_execute_quiet=1 "$PWD/tools/launch.sh" "$2") shown=(mpirun -n "$2")
    shift 2
  fi
  echo "\$" "${settings[@]}" "${shown[@]}" "build/sim/bin/$lesson" "$@" >"$work/run"
  # An empty environment, so that the author's own settings do not reach the page.
  # The number of cores would change how the host threads are numbered.
  (cd "$folder" && timeout 120 env -i PATH="$PATH" LD_LIBRARY_PATH="${LD_LIBRARY_PATH:-}" \
    OMP_NUM_THREADS=4 "${settings[@]}" "${launcher[@]}" "$program" "$@") \
    >"$work/stdout" 2>"$work/stderr" || status=$?
  cat "$work/stdout" "$work/stderr" >>"$work/run"
  if ((status != expected)); then
    cat "$work/run" >&2
    fail "$place: the run ended with status $status, not $expected"
  fi
}

block_output() {
  run . "$bin/${lesson}_solution" 0 "$@"
  fenced console "$work/run"
}

# usage: diagnose_edit STATUS [NAME=VALUE...] [FLAGS...]
# The edited solution is compiled in a copy of the layout, so that a diagnosis names the student's
# file.
diagnose_edit() {
  local tree=$work/tree file=lessons/$lesson/main.cu flags=()
  rm -rf "$tree"
  mkdir -p "$tree/lessons/$lesson"
  cp -R common support "$tree"
  EDITED=$tree/$file awk -f tools/pages/edit.awk "$work/edit" "solutions/$lesson/main.cu" ||
    fail "$place: the edit no longer applies"
  nvcc_line >"$work/nvcc"
  # Of the libraries on that line, the simulator has cuFFT, MPI and NCCL.
  read -r -a flags < <(grep -oE -- ' (-lcufft|-ccbin [a-z]+|-DMANYGPU_NCCL|-lnccl)' "$work/nvcc" |
    tr -d '\n') || true
  (cd "$tree" && "$bin/simcc" -w -I. -Xcompiler=-fopenmp "$file" -o program "${flags[@]}") >&2 ||
    fail "$place: the edited solution does not compile"
  run "$tree" ./program "$@"
  # What the program had printed by then is beside the point.
  { head -n 1 "$work/run" && cat "$work/stderr"; } >"$work/diagnosis"
  echo
  fenced console "$work/diagnosis"
}

block_mistake() { diagnose_edit 3 "$@"; }

block_wrong() { diagnose_edit 1 "$@"; }

# A table of figures from the "total" of the simulator's report, with a row for each variant.
block_counts() {
  local fields variants=() variant field value
  IFS=, read -r -a fields <<<"${1:-}"
  while shift && [[ ${1:--} != -* ]]; do variants+=("$1"); done
  {
    printf '%-20s' variant
    printf '%16s' "${fields[@]}"
    for variant in "${variants[@]}"; do
      run "$work" "$bin/${lesson}_solution" 0 MANYGPU_SIM=report=report.json --variant "$variant" "$@"
      printf '\n%-20s' "$variant"
      for field in "${fields[@]}"; do
        value=$(sed -n "/^  \"total\"/,/^  }/s/^    \"$field\": \([0-9]*\),*\$/\1/p" "$work/report.json")
        [[ -n $value ]] || fail "$place: the report has no count of $field"
        printf '%16s' "$value"
      done
      printf ' (modelled)'
    done
    echo
  } >"$work/counts"
  fenced console "$work/counts"
}
