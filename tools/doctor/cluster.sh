# shellcheck shell=bash
# The site file, its modules, and the one job in which the probes run.
: "${work:?}" "${site_file:?}" "${without_site:?}"
declare -A site

site_is_sound=false

gpus_are_elsewhere() { $site_is_sound; }
site_is_broken() { has_site && ! $site_is_sound; }

examine_site() {
  has_site || return 0
  section Site
  if ! attempt site tools/site/get.sh "$site_file"; then
    finding FAILED "site file" "$(said_by site)" "docs/cluster.md describes every key. $without_site"
  elif ! attempt modules tools/site/shell.sh -c true; then
    finding FAILED modules "$(said_by modules)" "module avail lists the names. $without_site"
  else
    read_site "$site_file" && export_site_variables && load_modules && site_is_sound=true
    finding ok "site file" "$site_file, with the back end ${site[backend]}"
    [[ -z ${site[modules]:-} ]] || finding ok modules "${site[modules]}"
    return
  fi
  # It says where the GPUs are. The simulator is still examined, as the way out.
  rule_out "the site file" cuda
}

run_probes() {
  if ! $site_is_sound; then
    tools/doctor/run_probes.sh
    return
  fi
  section Slurm
  # Slurm bounds the wait and the job. This bounds a Slurm that does not answer.
  timeout --foreground -k 10 $((site[wait] * 60 + 12 * TIME_LIMIT)) \
    tools/site/job.sh tools/doctor/run_probes.sh 2>&1 | sed -u 's/^/  /'
  if ((PIPESTATUS[0] == 0)); then
    finding ok job "it ran on $(<"$work/node")"
  else
    finding FAILED job "it did not run to its end; see above" "compare account, partition and \
reservation with sinfo and scontrol show reservation. The course must be in a folder that compute nodes can read. \
$without_site"
  fi
}
