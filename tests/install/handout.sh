#!/usr/bin/env bash
# usage: handout.sh BUILD_FOLDER FUNCTION
# The students' copy: what it lacks, and what works in it.
# shellcheck source=tests/install/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/install/leaks.sh
source "$project/tests/install/leaks.sh"

write_handout() { expect 0 "$project/tools/handout.sh" write handout; }

dead_links() {
  local page link
  find "$1" -name '*.md' | while IFS= read -r page; do
    # shellcheck disable=SC2016 # The backticks are Markdown's.
    awk '/^ *```/ { code = !code } !code && !/^    /' "$page" | sed 's/`[^`]*`//g' |
      { grep -o ']([^):#]\+[)#]' || true; } | while IFS= read -r link; do
      [[ -e $(dirname "$page")/${link:2:-1} ]] || echo "$page: $link"
    done
  done
}

test_holds_no_answer() {
  write_handout
  expect 0 find_leaks handout
  expect 1 grep -rlE '^<details>|^<!-- generated' --include='*.md' handout
  [[ -z $(find handout -name .git -o -name answers -o -name solutions -o -name website \
    -o -name apps -o -name templates) ]] ||
    fail "the handout holds a folder of answers"
  expect 0 dead_links handout
  [[ -z $output ]] || fail "links are dead"

  # Both searches can find something.
  cp "$project/lessons/$lesson/README.md" "handout/lessons/$lesson/"
  expect 1 find_leaks handout/lessons
  for kind in projects hunts; do
    solutions=("$project/solutions/$kind"/*/main.cu)
    cp "${solutions[0]}" "handout/lessons/$kind/"
    expect 1 find_leaks "handout/lessons/$kind"
  done
  rm handout/LICENSE
  expect 0 dead_links handout
  says "README.md: \]\(LICENSE"
}

# usage: diagrams_shown_in COURSE
diagrams_shown_in() { grep -rhoE --include='*.md' 'slides/diagrams/[a-z0-9-]+\.svg' "$1"/{lessons,docs} | sort -u; }

test_has_the_diagrams_of_its_pages_and_no_slides() {
  write_handout
  [[ -n $(diagrams_shown_in handout) ]] || fail "no page shows a diagram"
  diff <(diagrams_shown_in handout) <(cd handout && find slides -type f | sort)
  diff <(cd "$project" && find lessons -name '*.svg' | sort) <(cd handout && find lessons -name '*.svg' | sort)

  # A diagram that only an answer shows stays behind.
  for name in shown folded; do echo '<svg/>' >"handout/slides/diagrams/$name.svg"; done
  printf '%s\n' '![A](../slides/diagrams/shown.svg)' '<details>' '![B](../slides/diagrams/folded.svg)' '</details>' \
    >handout/docs/page.md
  expect 0 handout/tools/handout.sh write second
  [[ -f second/slides/diagrams/shown.svg && ! -e second/slides/diagrams/folded.svg ]] || fail "the wrong diagrams"
}

test_hints_are_whole() {
  local hints
  write_handout
  for hints in "$project"/lessons/{*,*/*}/hints.md "$project"/tools/editions/*/*/hints.md; do
    diff -wB "$hints" "handout/${hints#"$project/"}"
  done
}

test_has_projects_and_hunts() {
  local starter place
  write_handout
  for starter in "$project"/tools/starters/{projects,hunts}/*.cu; do
    place=${starter#"$project/tools/starters/"}
    place=${place%.cu}
    cmp "$starter" "handout/lessons/$place/main.cu"
  done
  diff -r "$project/tools/checkers" handout/tools/checkers
}

test_keeps_the_old_paths() {
  write_handout
  has_old_paths handout "$build/bin/simcc"
  [[ -z $(find handout -xtype l) ]] || fail "a link leads nowhere"

  # A link that somebody has changed is work too.
  expect 0 "$project/tools/handout.sh" spare handout
  ln -sfn ../support/field handout/common/sparse
  expect 1 "$project/tools/handout.sh" spare handout
}

test_a_link_out_of_the_course_becomes_a_file() {
  write_handout
  echo "backend = sim" >cluster.conf
  ln -s ../cluster.conf handout/site.conf
  expect 0 handout/tools/handout.sh write second
  [[ ! -L second/site.conf ]] || fail "site.conf is a link"
  cmp cluster.conf second/site.conf
}

test_sends_nobody_to_what_it_lacks() {
  write_handout
  cd handout
  local target lacking='run|bench|pages|starters|new|validate|slides|site|fuzz|lint|format|handout'
  for target in ${lacking//|/ }; do
    expect 2 make "$target"
    says "has no solutions"
    expect 1 grep -rE --include='*.md' "^(\| \`)?make $target\b" README.md lessons
  done
  expect 0 make help
  says "make next "
  never_says "make ($lacking|solution) "
  expect 1 grep -rE --include='*.md' 'solutions/|_solution|make run|teaching guide' README.md lessons
  expect 1 grep -rE --include='*.md' 'bin/[0-9a-z_]*_solution|solutions/[0-9]' docs
  expect 0 grep -A 2 "^## In your own program" docs/counters.md
  says "leaves out the code"
  expect 0 head -n 4 docs/cg-solver.md
  says "in the full course only"
}

test_pages_keep_the_rest() {
  write_handout
  cd handout/docs
  cat >page.md <<'END'
Before `<details>`.

<DETAILS open><summary>Answer</summary>
<details>inner secret</details>
outer secret
</details>

<!-- generated: mistake
- quoted secret
-->
See [the
guide](gone.md), [this](page.md#top), `f[i](x)` and [a site](https://example.org).

    each([&](auto) {});

    calls[i](x);

| [Gone](gone.md) | a row |
END
  sed 's/$/\r/' page.md >windows.md
  tr '\n' '\r' <page.md >returns.md
  expect 0 ../tools/handout.sh write "$top/second"
  for page in page.md windows.md returns.md; do
    diff - "$top/second/docs/$page" <<'END'
Before `<details>`.

See the
guide, [this](page.md#top), `f[i](x)` and [a site](https://example.org).

    each([&](auto) {});

    calls[i](x);

END
  done
  echo "<details>" >page.md
  expect 2 ../tools/handout.sh write "$top/second"
  says "docs/page.md: .* has no end"
}

test_a_lesson_is_solved_in_it() {
  install_build
  write_handout
  cd handout
  export MANYGPU_PREFIX=$prefix
  work_through_a_lesson
  for starter in "${starters[@]}"; do
    expect 0 make hint "L=$(basename "$starter" .cu)" E=1
    expect 0 make reset "L=$(basename "$starter" .cu)"
  done
  expect 2 make solution "L=$number"
  says "has no solution of $lesson, since a handout leaves them out"
  expect 2 make skip "L=$number"
  says "has no solution of $lesson.*Leave the exercises open"
  expect 2 make run
  says "has no solutions"
  solve
  expect 0 make configure
  expect 0 ctest --test-dir build/sim -R "^$lesson.yours$"
  says "Passed"
}

test_work_is_neither_copied_nor_lost() {
  install_build
  enter_new_course
  solve
  cp "$main" "lessons/$lesson/main.kept-1.cu"
  expect 0 make handout
  cmp "build/handout/$main" "${starters[0]}"
  [[ ! -e build/handout/lessons/$lesson/main.kept-1.cu ]] || fail "the teacher's file was copied"

  expect 0 make handout
  never_says "kept"
  for round in 1 2; do
    echo "// round $round" >>"build/handout/$main"
    expect 2 make clean
    says "somebody has worked"
    expect 0 make handout
    says "kept as build/handout.kept-$round"
    cmp "build/handout/$main" "${starters[0]}"
  done
  for round in 1 2; do grep -q "round $round" "build/handout.kept-$round/$main"; done
  rm -r build/handout.kept-*
  expect 0 make clean
}

# It builds its own simulator. Installed over the whole course, it leaves no solution there.
slow_stands_alone() {
  write_handout
  cd handout
  work_through_a_lesson
  expect 0 make doctor
  solve
  expect 0 make timeline "L=$number"
  expect 0 make test
  says "$lesson.yours [. ]*Passed"

  expect 0 cmake --install "$build" --prefix "$prefix"
  MANYGPU_PREFIX=$prefix expect 0 make install "PREFIX=$prefix"
  expect 0 "$prefix/bin/manygpu" init "$top/course"
  expect 0 find_leaks "$top/course"
}

"$2"
