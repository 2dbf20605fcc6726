#!/usr/bin/env bash
# usage: update.sh BUILD_FOLDER FUNCTION
# `make update` in a clone, of a course so small that each case takes a moment.
# shellcheck source=tests/install/harness.sh
source "$(dirname "$0")/harness.sh"

origin="$top/the origin"

# usage: put TEXT FILE...
put() {
  local file
  for file in "${@:2}"; do
    mkdir -p "$(dirname "$file")"
    printf '%b\n' "$1" >"$file"
  done
}

# usage: holds TEXT FILE...
holds() {
  local file
  for file in "${@:2}"; do printf '%b\n' "$1" | cmp - "$file" || fail "$file should hold: $1"; done
}

# The course changes a file's first line and the student its last, which git would merge.
old='old\n\n\n\n\nend'
new='new\n\n\n\n\nend'
mine='old\n\n\n\n\nmine'

enter_clone() {
  put "$old" "$origin"/{lessons/{a,b,c,d}/main.cu,tools/starters/{a,b,c,d}.cu} \
    "$origin"/{common/{stays,moves,folder/{one,two}}.h,docs/{a\ page,dropped,also_dropped}.md}
  put 'include tools/update.mk' "$origin/Makefile"
  cp "$project"/tools/{update.sh,update.mk,course.mk} "$origin/tools/"
  cp "$project/.gitignore" "$origin/"
  commit_all "$origin"
  git clone --quiet "$origin" clone
  cd clone
}

publish() (
  cd "$origin"
  put "$old" tools/editions/1/{a,b,c,d}/starter.cu
  put "$new" lessons/{a,b,c,d,e}/main.cu tools/starters/{a,b,c,d,e}.cu common/stays.h "docs/a page.md" \
    support/{moves,folder/{one,two}}.h apps/solver/main.cu
  rm -r common/{moves.h,folder} docs/{,also_}dropped.md
  ln -s ../support/{moves.h,folder} common/
  chmod +x tools/course.mk
  commit_all .
)

update() { expect 0 as_student make update; }

# usage: status_is LINE...
status_is() { diff <(git status --porcelain) <(printf '%s\n' "$@" | grep .); }

is_published_course() {
  diff -r --no-dereference --exclude .git --exclude .manygpu . "$origin"
  [[ $(git rev-parse HEAD) == $(git -C "$origin" rev-parse HEAD) ]] || fail "HEAD is elsewhere"
  status_is
}

snapshot() {
  find . -name .git -prune -o -type f -exec sha256sum {} + | sort
  git rev-parse HEAD
  git ls-files --stage
}

# usage: refuses PATTERN
refuses() {
  snapshot >"$top/before"
  expect 2 as_student make update
  says "$1.*Nothing was changed"
  snapshot | diff "$top/before" -
}

test_an_edited_project_or_hunt_stays() {
  local places=({projects,hunts}/{edited,untouched}) place
  for place in "${places[@]}"; do put "$old" "$origin"/{"lessons/$place/main.cu","tools/starters/$place.cu"}; done
  enter_clone
  put "$mine" lessons/{projects,hunts}/edited/main.cu
  for place in "${places[@]}"; do put "$new" "$origin"/{"lessons/$place/main.cu","tools/starters/$place.cu"}; done
  publish
  update
  holds "$mine" lessons/{projects,hunts}/edited/main.cu
  holds "$new" lessons/{projects,hunts}/untouched/main.cu
}

test_untouched_clone() {
  enter_clone
  update
  says "up to date with origin/main"
  publish
  update
  says "Updated from origin/main"
  never_says "edited|in the way"
  is_published_course
  snapshot >"$top/before"
  update
  says "up to date"
  snapshot | diff "$top/before" -
}

test_uncommitted_and_staged_edits() {
  enter_clone
  put staged lessons/{b,c}/main.cu
  git add lessons
  put "$mine" lessons/{a,c}/main.cu common/stays.h docs/dropped.md lessons/d/main.kept-1.cu \
    .manygpu/progress.json
  publish
  for _ in 1 2; do
    update
    says "they are: common/stays.h .*lessons/a/main.cu lessons/b/main.cu lessons/c/main.cu For"
    holds "$mine" lessons/{a,c}/main.cu common/stays.h docs/dropped.md lessons/d/main.kept-1.cu \
      .manygpu/progress.json
    holds staged lessons/b/main.cu <(git show :lessons/c/main.cu)
    holds "$new" lessons/{d,e}/main.cu "docs/a page.md"
    status_is " M common/stays.h" " M lessons/a/main.cu" "M  lessons/b/main.cu" "MM lessons/c/main.cu" \
      "?? docs/dropped.md" "?? lessons/d/main.kept-1.cu"
  done

  mv common/stays.h common/mine.h
  update
  holds "$new" common/stays.h
}

test_committed_edits() {
  enter_clone
  put "$mine" lessons/{a,b,c}/main.cu docs/dropped.md "my notes.txt"
  commit_all .
  local before
  before=$(git rev-parse HEAD)
  put later lessons/b/main.cu
  put "$old" lessons/c/main.cu
  publish
  update
  holds "$mine" lessons/a/main.cu docs/dropped.md "my notes.txt" <(git show HEAD:lessons/b/main.cu) \
    <(git show HEAD:lessons/c/main.cu)
  holds later lessons/b/main.cu
  holds "$new" lessons/{c,d}/main.cu
  status_is " M lessons/b/main.cu" " M lessons/c/main.cu"
  [[ $(git rev-parse HEAD^1 HEAD^2) == "$before"$'\n'$(git rev-parse origin/main) ]] || fail "no merge"

  # The next release merges as well, and in the student's name once git knows it.
  put newest "$origin"/{lessons/{a,d}/main.cu,tools/starters/{a,d}.cu}
  commit_all "$origin"
  expect 0 as_author make update
  holds "$mine" lessons/a/main.cu
  holds newest lessons/d/main.cu
  holds test <(git log -1 --format=%an)
  before=$(git rev-parse HEAD)
  update
  holds "$before" <(git rev-parse HEAD)
}

test_starters_in_disguise() {
  enter_clone
  sed -i 's/$/\r/' lessons/a/main.cu
  commit_all .
  sed -i '1s/^/\xEF\xBB\xBF/' lessons/b/main.cu
  rm lessons/c/main.cu
  git rm --quiet lessons/d/main.cu
  publish
  update
  never_says edited
  holds "$new" lessons/{a,b,c,d}/main.cu
  status_is

  # Only tools/editions has this starter now.
  put "$old" lessons/a/main.cu
  update
  holds "$new" lessons/a/main.cu
}

test_edited_headers_that_became_links() {
  enter_clone
  put "$mine" common/folder/one.h
  commit_all .
  put staged common/moves.h
  git add common
  put "$mine" common/moves.h
  put earlier common/moves.h.kept-1
  publish
  update
  says "common/folder is now common/folder.kept-1 common/moves.h is now common/moves.h.kept-2"
  never_says "stay as they are"
  holds "$mine" common/folder.kept-1/one.h common/moves.h.kept-2
  holds earlier common/moves.h.kept-1
  holds staged <(git show :common/moves.h.kept-2)
  holds "$new" common/{moves,folder/{one,two}}.h
  status_is "AM common/moves.h.kept-2" "?? common/moves.h.kept-1"
}

test_files_that_collide() {
  enter_clone
  put "$mine" lessons/e/main.cu apps support/moves.h/inside common/folder/extra.h
  mv lessons/a "$top/elsewhere"
  ln -s "$top/elsewhere" lessons/a
  publish
  update
  says "they are: lessons/a lessons/e/main.cu For"
  holds "$mine" lessons/e/main.cu apps.kept-1 support/moves.h.kept-1/inside common/folder.kept-1/extra.h
  holds "$old" "$top/elsewhere/main.cu" lessons/a/main.cu
  holds "$new" apps/solver/main.cu common/{moves,folder/one}.h
}

test_a_lesson_that_was_pushed() {
  enter_clone
  put "$mine" lessons/a/main.cu
  commit_all .
  git -C "$origin" pull --quiet --ff-only "$PWD" main

  # The student's own newer version arrives from another machine. The instructor's starter does not.
  put further "$origin/lessons/a/main.cu"
  commit_all "$origin"
  update
  holds further lessons/a/main.cu
  publish
  update
  holds further lessons/a/main.cu
}

test_replaced_history() {
  enter_clone
  put "$mine" lessons/a/main.cu
  rm -rf "$origin/.git"
  publish
  update
  holds "$new" lessons/b/main.cu common/stays.h
  holds "$mine" lessons/a/main.cu
  status_is " M lessons/a/main.cu"
}

test_refusals() {
  enter_clone
  put "conflicts" lessons/a/main.cu
  commit_all .
  publish

  mv "$origin" "$top/away"
  refuses "could not fetch"
  mv "$top/away" "$origin"

  git switch --quiet --detach
  refuses "does not track a remote branch"
  git switch --quiet --create alone
  refuses "does not track a remote branch"
  git switch --quiet main

  touch .git/index.lock
  refuses "another git command"
  rm .git/index.lock

  expect 1 as_author git pull --no-rebase
  refuses "middle of a merge"
  git add --all
  refuses "middle of a merge"
  git merge --abort

  mkdir .manygpu
  expect 2 flock .manygpu/update.lock make update
  says "another update"

  # A folder within a clone, as build/handout is, must not update the clone.
  mkdir inner
  cp -r Makefile tools inner/
  expect 2 make -C inner update
  says "neither a git clone nor made by manygpu init"

  commit_all inner
  git -C inner remote add -f origin "$origin"
  git -C inner branch --set-upstream-to origin/main
  expect 2 make -C inner update
  says "shares no history"
}

# usage: interrupt SIGNAL COUNT
# Runs an update that gets the signal just before its COUNTth call of mv or git.
interrupt() {
  local program
  mkdir -p "$top/bin"
  : >"$top/calls"
  for program in mv git; do
    cat >"$top/bin/$program" <<END
#!/usr/bin/env bash
echo >>"$top/calls"
if ((\$(wc -l <"$top/calls") == $2)); then kill -$1 \$UPDATE; [[ $1 != KILL ]] || exit 1; fi
exec $(command -v $program) "\$@"
END
    chmod +x "$top/bin/$program"
  done
  # shellcheck disable=SC2016 # The inner shell expands it.
  PATH=$top/bin:$PATH as_student bash -c 'UPDATE=$$ exec tools/update.sh' &>/dev/null
}

# usage: kill_at_every STEP
kill_at_every() {
  enter_clone
  put "$mine" lessons/a/main.cu common/folder/one.h
  commit_all .
  put staged lessons/b/main.cu
  git add lessons
  publish
  local count
  for ((count = 1; ; count += $1)); do
    rm -rf "$top/copy"
    cp -a "$top/clone" "$top/copy"
    cd "$top/copy"
    if interrupt KILL $count; then break; fi
    update
    holds "$mine" lessons/a/main.cu common/folder.kept-1/one.h <(git show HEAD:lessons/a/main.cu)
    holds staged lessons/b/main.cu <(git show :lessons/b/main.cu)
    holds "$new" lessons/{c,d,e}/main.cu common/{stays,moves,folder/{one,two}}.h
    git merge-base --is-ancestor origin/main HEAD
    status_is "M  lessons/b/main.cu"
    cd "$top"
  done
  ((count > 40)) || fail "the update was hardly ever killed"
}

test_killed() { kill_at_every 11; }
slow_killed_at_every_step() { kill_at_every 1; }

# Calls of mv and git in a whole update of this clone. Five before the end, most files are written.
count_calls() (
  cp -a . "$top/copy"
  cd "$top/copy"
  interrupt KILL 0
  wc -l <"$top/calls"
)

test_finishes_in_spite_of_a_signal() {
  enter_clone
  publish
  interrupt TERM $(($(count_calls) - 5))
  is_published_course
}

test_killed_and_overtaken_by_a_release() {
  enter_clone
  publish
  expect 137 interrupt KILL $(($(count_calls) - 5))
  put newest "$origin"/{lessons/{a,b,c,d,e}/main.cu,tools/starters/{a,b,c,d,e}.cu,support/folder/{one,two}.h}
  commit_all "$origin"
  update
  is_published_course
}

"$2"
