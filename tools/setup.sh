#!/usr/bin/env bash
# usage: setup.sh cuda|hip|sim|browser|gdb|hipcc|papi|slurm|lint...
# Provides the system packages of a back end, or of the checks. What is missing is installed
# directly as root or with CI=true, after a question on a terminal, and is otherwise only named.
set -uo pipefail
# shellcheck source=tools/packages.sh
source "$(dirname "$0")/packages.sh"

may_install() {
  installs_outright && return 0
  [[ -t 0 ]] && has_program apt-get && has_program sudo || return 1
  read -r -p "Install $* with sudo apt-get? [y/N] " answer
  [[ $answer == [yY]* ]]
}

install() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Acquire::Retries=0)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "Installing $*"
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
}

advise() {
  echo "  with root:    sudo apt-get install $*"
  echo "  without root: conda env create -f environment.yml && conda activate manygpu"
}

# The probes compile, so on a full disk every library seems to be missing.
require_temporary_space() {
  local messages full='No space left on device|Disk quota exceeded'
  messages=$(LC_ALL=C "${CXX:-g++}" -x c++ - -o /dev/null <<<'int main() {}' 2>&1) || true
  [[ $messages =~ $full ]] || return 0
  echo "error: cannot write in the temporary folder ${TMPDIR:-/tmp}: ${BASH_REMATCH[0]}" >&2
  echo "  Set TMPDIR to a folder with free space, as in: export TMPDIR=\$HOME" >&2
  exit 1
}

require_temporary_space
find_missing "$@"
missing=("${required[@]}" "${optional[@]}")
if ((${#missing[@]} > 0)) && may_install "${missing[@]}"; then
  install "${missing[@]}"
  find_missing "$@"
fi

if ((${#optional[@]} > 0)); then
  echo "Some parts are left out, since these packages are missing: ${optional[*]}."
  advise "${optional[@]}"
fi
if ((${#required[@]} > 0)); then
  { echo "error: missing ${required[*]}" && advise "${required[@]}"; } >&2
  exit 1
fi
# Distributions' own CUDA packages are often older than 12, so that one is never installed here.
if [[ " $* " == *" cuda "* ]] && ! has_program "${CUDACXX:-nvcc}"; then
  echo "error: nvcc is not on the PATH. Add the bin folder of a CUDA Toolkit 12 or 13, or run:" >&2
  echo "  conda env create -f environment.yml && conda activate manygpu" >&2
  exit 1
fi
# Nor is Debian's hipcc, unless it is asked for by name: it must not hide a site's own ROCm.
if [[ " $* " == *" hip "* ]] && ! reason=$("$(dirname "$0")/find_amd_gpus.sh"); then
  echo "error: BACKEND=hip needs AMD's compiler, but $reason. To fix: $(hipcc_advice)." >&2
  echo "  The simulator needs none: BACKEND=sim" >&2
  exit 1
fi
