#!/usr/bin/env bash
# usage: cases.sh BIN_FOLDER SITES_FOLDER FUNCTION
# The first two cases build the two forms of the site in SITES_FOLDER, for others to look at.
bin=$(realpath "$1") sites=$(realpath "$2")
# shellcheck source=tests/course/harness.sh
source "$(dirname "$0")/../course/harness.sh"
# shellcheck source=tests/install/leaks.sh
source "$project/tests/install/leaks.sh"
unset HANDOUT

here=$project/tests/website
python=("$project/build/website-tools/bin/python" -B)
[[ -x ${python[0]} && -d $project/tools/slides/node_modules ]] ||
  skip "the website's tools are missing; tools/website/setup.sh installs them"

build_site() { "$project/tools/website/build.sh" "$1" "$bin" "$2"; }

test_full_builds() {
  expect 0 build_site full "$sites/full"
  says "WITH the solutions"
  expect 1 grep -rlF "$project/" "$sites/full"
  tar xf "$sites/full/manygpu.tar.gz"
  diff <(cd manygpu && tools/course_files.sh files && tools/course_files.sh links) \
    <(cd "$project" && { tools/course_files.sh files && tools/course_files.sh links; } | grep -vx site.conf)
}

test_handout_builds() {
  mkdir -p "$sites/handout/assets"
  touch "$sites/handout"/{assets/manygpu.css,left-by-the-other-form.html}
  expect 0 build_site handout "$sites/handout"
  says "without the solutions"
  [[ ! -e $sites/handout/left-by-the-other-form.html ]] || fail "the old site is still there"
}

test_handout_holds_no_answer() {
  "${python[@]}" "$here/as_text.py" "$sites/handout" handout
  tar xf "$sites/handout/manygpu.tar.gz" -C handout
  expect 0 make -C handout/manygpu help
  expect 0 find_leaks handout
  expect 1 grep -rl 'class="bespoke-marp-note"' "$sites/handout"

  # The search finds the answers of the full form, in each kind of file.
  mkdir -p sample/search
  cp "$sites/full"/{lessons/04_reduce/{index,timeline},slides/4-*}.html sample
  "${python[@]}" -c 'import html, json, sys; print(json.dumps({"docs": [{"text": html.escape(sys.stdin.read())}]}))' \
    <"$project/solutions/04_reduce/main.cu" >sample/search/search_index.json
  "${python[@]}" "$here/as_text.py" sample full
  expect 1 find_leaks full
  for file in index.html timeline.html '4-[a-z-]*.html' search/search_index.json; do says "full/$file.txt:[0-9]+ gives away"; done
}

test_works_in_chromium() { expect 0 node "$here/reader.mjs" "$sites/full"; }
test_each_kind_of_page_in_chromium() {
  expect 0 node "$here/pages.mjs" "$sites/handout" \
    '^(\w+/)?index|lessons/(08|14|hunts/align|projects/sort)|mistakes|multi-gpu-api|glossary|slides/4-'
}
slow_handout_pages_in_chromium() { expect 0 node "$here/pages.mjs" "$sites/handout"; }
slow_full_pages_in_chromium() { expect 0 node "$here/pages.mjs" "$sites/full"; }

test_chromium_finds_faulty_pages() {
  mkdir site
  cat >site/index.html <<'END'
<!doctype html>
<meta name="viewport" content="width=device-width,initial-scale=1">
<a href="gone.html">1</a> <a href="#nowhere">2</a> <a href="/index.html">3</a>
<img src="gone.png"> <img src="http://localhost/elsewhere.png">
<p style="width: 900px">4</p>
<script>throw new Error('broken')</script>
END
  expect 1 node "$here/pages.mjs" site
  for fault in 'link .*gone.html' 'link .*#nowhere' 'link [^ ]*[0-9]/index.html' '404 for .*gone.png' \
    'another host.*elsewhere.png' 'scrolls sideways' 'broken'; do says "$fault"; done
}

# The least that the hooks ask for.
toy_course() {
  mkdir -p course/{docs,slides,lessons/{00_devices,scaling_lab,projects,hunts}}
  for page in docs/{mistakes,multi-gpu-api,glossary,page}.md {slides,lessons/{.,00_devices,scaling_lab,projects,hunts}}/README.md; do
    echo "# A page" >"course/$page"
  done
  touch course/manygpu.tar.gz
  # shellcheck disable=SC2016 # The backticks are Markdown's.
  sed '/^```text/,/^```$/{/^```$/q}' "$project/README.md" >course/README.md
  printf '%s\n' '# The manual' '## Students' '| page |' '|---|' '| [A page](page.md) |' >course/docs/README.md
}

build_toy() { MANYGPU_PAGES=$PWD/course "${python[@]}" -m mkdocs build -f "$project/tools/website/mkdocs.yml" -d "$PWD/site"; }

test_a_broken_link_fails_the_build() {
  toy_course
  expect 0 build_toy
  echo '[1](gone.md) [2](glossary.md#nowhere) [3](../gone.cu) [4](/docs) [5](../../outside.txt) ![6](gone.svg)' >>course/docs/page.md
  touch outside.txt
  echo "# Forgotten" >course/docs/forgotten.md
  expect 1 build_toy
  for fault in gone.md '#nowhere' gone.cu "absolute link '/docs'" outside.txt gone.svg 'not included in the "nav".* docs/forgotten.md'; do
    says "WARNING .*$fault"
  done
}

test_reads_markdown_as_github_does() {
  toy_course
  echo 'p = &copy; // <b>' >course/source.cu
  cat >>course/docs/page.md <<'END'
A list:
- outer
  - inner

| `a \| b` | `&copy;` &lt;b&gt; |
|---|---|

<details><summary>Answer</summary>

**Bold** <!-- a comment -->

</details>

## `--flag`, and C++
## `--flag`, and C++

[The source](../source.cu), and [a folder](../slides).
END
  expect 0 build_toy
  output=$(sed -n '/<article/,/<\/article/p' site/docs/page.html)
  says '<li>outer <ul> <li>inner'
  says '<code>a \| b</code>.*<code>&amp;copy;</code> &lt;b&gt;'
  says '<strong>Bold</strong> </p>'
  says 'id="--flag-and-c".*id="--flag-and-c-1"'
  says 'href="../source/source.cu.html".*href="../slides/index.html"'
  expect 0 grep -F '// &lt;b&gt;' site/source/source.cu.html
}

test_hints_stay_plain_text() {
  toy_course
  touch course/lessons/00_devices/main.cu
  printf '%s\n' '# Hints' '' '### Nudge' '' 'A __shared__ Array<float> holds a*b*c.' '' '    __shared__ float x;' \
    >course/lessons/00_devices/hints.md
  expect 0 build_toy
  output=$(sed -n '/<article/,/<\/article/p' site/lessons/00_devices/index.html)
  says '<summary>Nudge</summary> <p>A __shared__ Array&lt;float&gt; holds a\*b\*c.*<code>__shared__ float x;'
  expect 1 grep -F __shared__ site/search/search_index.json
}

test_make_takes_only_a_clear_choice() {
  local setting
  for setting in HANDOUT=1:handout HANDOUT=yes:handout HANDOUT=0:full HANDOUT=no:full HANDOUT=:full; do
    expect 0 make -C "$project" --dry-run site MAKE=true "${setting%:*}"
    says "build.sh ${setting#*:} "
  done
  for setting in HANDOUT=yse 'HANDOUT=1 0' handout=1 HANDOUTS=1 handout; do
    expect 2 make -C "$project" --dry-run site MAKE=true "$setting"
    says "HANDOUT(=1| must be 1)"
  done
}

test_spares_a_folder_that_is_not_the_site() {
  mkdir mine
  touch mine/notes.txt
  expect 1 build_site full mine
  says "something other than this website"
  [[ -f mine/notes.txt ]] || fail "the file is gone"
}

"$3"
