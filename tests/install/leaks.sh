# shellcheck shell=bash
# find_leaks FOLDER names each line of its files that gives an answer away, and then fails.

# Later starters and the headers hold what earlier lessons teach, and the hints end nearly at the answer.
# shellcheck disable=SC2154 # The harness sets `project`.
find_leaks() {
  local files headers
  mapfile -t headers < <(find "$project"/{common,support} -type f -name '*.h')
  mapfile -t files < <(find "$1" -type f ! -name '*.png')
  awk -f "$project/tests/install/leaks.awk" \
    role=secret "$project"/solutions/{[0-9]*,hunts/*}/main.cu "$project"/lessons/{[0-9]*,*/*}/README.md \
    role=program "$project"/solutions/projects/*/main.cu \
    role=public "$project"/tools/starters/{,*/}*.cu "${headers[@]}" \
    "$project"/lessons/{[0-9]*,*/*}/hints.md "$project"/lessons/projects/*/README.md \
    "$project"/tools/editions/*/*/{starter.cu,hints.md} \
    role=copy "${files[@]}"
}
