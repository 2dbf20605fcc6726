#!/usr/bin/env bash
# usage: [ARCH="80;90"] [JOBS=4] [TIME_LIMIT=SECONDS] doctor.sh
# Tries all that the lessons need, and says how to fix what fails. It builds small probes here,
# runs them where the lessons would run, and reports. Exits with 0 if either back end works.
set -uo pipefail
cd "$(dirname "$0")/.." || exit 2

export TIME_LIMIT=${TIME_LIMIT:-30}
if [[ ! $TIME_LIMIT =~ ^[1-9][0-9]{0,5}$ ]]; then
  echo "error: the time limit must be a whole number from 1 up, not \"$TIME_LIMIT\"" >&2
  exit 2
fi

source tools/packages.sh
source tools/site/enter.sh
source tools/doctor/attempt.sh
source tools/doctor/findings.sh
source tools/doctor/host.sh
source tools/doctor/gpus.sh
source tools/doctor/amd.sh
source tools/doctor/cluster.sh
source tools/doctor/lessons.sh

rm -rf "$work" && mkdir -p "$work" || exit 2
trap stop_attempts EXIT

examine_site
examine_tools
examine_simulator
examine_toolkit

build_gpu_probes
build_mpi_probe
wait
run_probes

examine_gpus
examine_mpi
examine_mpi_on_gpus
examine_amd
list_lessons
conclude
