#!/usr/bin/env bash
# usage: build.sh full|handout BIN_FOLDER OUTPUT_FOLDER
# Lays out a copy of the course, adds the timelines and the decks, and has MkDocs make a site of that.
# BIN_FOLDER holds the runner, manygpu-timeline and the solutions, built for the simulator.
set -euo pipefail
if [[ $# -ne 3 || ! $1 =~ ^(full|handout)$ ]]; then
  echo "usage: build.sh full|handout BIN_FOLDER OUTPUT_FOLDER" >&2
  exit 2
fi
form=$1 bin=$(realpath -- "$2") site=$(realpath --canonicalize-missing -- "$3") shown=$3
cd "$(dirname "$0")/../.."
source tools/scratch.sh
python=(build/website-tools/bin/python -B -E -s)

# If this build fails, no site of the other form may be left to be published.
remove_old_site() {
  if [[ -n $(ls -A "$site" 2>/dev/null) && ! -f $site/assets/manygpu.css ]]; then
    echo "error: $shown holds something other than this website. Move or remove it first." >&2
    exit 1
  fi
  rm -rf "$site"
}

# Students may have edited the programs in lessons/, so both forms get the starters.
copy_course() {
  mkdir "$course"
  if [[ $form == handout ]]; then
    "$bin/manygpu" handout "$course"
    return
  fi
  tools/course_files.sh files | xargs -d '\n' cp --parents --target-directory "$course"
  tools/course_files.sh links | xargs -d '\n' cp --parents --no-dereference --target-directory "$course"
  "$bin/manygpu" list | while IFS=: read -r place _; do
    cp "tools/starters/$place.cu" "$course/lessons/$place/main.cu"
  done
}

# A site is public, so its download has neither a cluster's settings nor the name of its owner.
pack_course() {
  tar --create --gzip --file "$scratch/manygpu.tar.gz" --directory "$scratch" --sort=name \
    --owner=0 --group=0 --numeric-owner --exclude=manygpu/site.conf manygpu
  mv "$scratch/manygpu.tar.gz" "$course"
}

# The site has decks, although a handout has none. Their page keeps its title and its list.
list_decks() {
  mkdir -p "$course/slides"
  { head -n 2 slides/README.md && grep -m 1 -A 100 '^|' slides/README.md | sed -n '1,/^$/p'; } >"$course/slides/README.md"
  echo "This copy leaves out the speaker's notes, and the slides that show an answer." >>"$course/slides/README.md"
}

copy_fonts() {
  local packages=tools/slides/node_modules fonts=$course/assets/fonts
  mkdir -p "$fonts"
  cp $packages/source-sans/WOFF2/VF/SourceSans3VF-{Upright,Italic}.ttf.woff2 \
    $packages/source-code-pro/WOFF2/VF/SourceCodeVF-Upright.ttf.woff2 "$fonts"
  cat $packages/source-{sans,code-pro}/LICENSE.md >"$fonts/LICENSE.txt"
}

remove_old_site
mkdir -p "$(dirname "$site")"
make_scratch "$site.draft.XXXXXX"
course=$scratch/manygpu
copy_course
pack_course
[[ $form == full ]] || list_decks
copy_fonts

echo "Running the lessons for their timelines and for the slides"
node tools/website/decks.mjs "$form" "$bin" "$course/slides" &
decks=$!
"${python[@]}" tools/website/timelines.py "$form" "$bin" "$course/lessons"
wait $decks

echo "Writing the pages"
MANYGPU_PAGES=$course NO_MKDOCS_2_WARNING=1 "${python[@]}" -m mkdocs build \
  --config-file tools/website/mkdocs.yml --site-dir "$scratch/site" 2>&1 | sed '/^INFO /d' >&2
mv --no-target-directory "$scratch/site" "$site"

[[ $form == handout ]] && solutions="without the solutions" || solutions="WITH the solutions (HANDOUT=1 leaves them out)"
echo "The site is in $shown, $solutions."
echo "To read it: python3 -m http.server --bind 127.0.0.1 --directory $(printf %q "$shown")"
