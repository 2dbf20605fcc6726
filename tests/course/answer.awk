# usage: awk -v name=NAME -v markers="$(manygpu markers PROGRAM)" -f answer.awk ANSWERS PROGRAM
# Prints the program with the edits of one answer, which ANSWERS holds in this form:
#
#   == right|wrong NAME [quick]   begins an answer; "quick" puts it into `make test`
#   says PATTERN                  feedback that it must get
#   blames N                      that exercise must be called wrong, and all others passed
#   -- exercise N                 the lines that follow take the place of that exercise
#   -- replace TEXT               the lines that follow take the place of this text
#   -- starter                    the program is the starter, and not the solution; lesson.sh handles that
#   -- program                    the lines that follow are the whole program

function fail(message) {
  print name ": " message >"/dev/stderr"
  exit 1
}

BEGIN {
  for (i = split(markers, rows, "\n"); i > 0; --i) {
    split(rows[i], field)
    task_ends[field[2]] = "exercise " field[1]
    exercise_ends[field[3]] = 1
  }
}

FNR == NR {
  if (/^== /) {
    wanted = $3 == name
    edit = ""
  } else if (wanted && /^-- starter$/) {
    edit = ""
    ++edit_count
  } else if (wanted && /^-- /) {
    edit = substr($0, 4)
    edits[edit] = ""
    ++edit_count
  } else if (wanted && edit != "" && $0 != "") {
    edits[edit] = edits[edit] (edits[edit] == "" ? "" : "\n") $0
  }
  next
}

"program" in edits {
  print edits["program"]
  made["program"] = 1
  exit
}

FNR in task_ends && task_ends[FNR] in edits {
  print
  print edits[task_ends[FNR]]
  made[task_ends[FNR]] = dropping = 1
}

FNR in exercise_ends { dropping = 0 }

!dropping {
  original = $0 # No edit applies to what another has put in.
  for (edit in edits) {
    if (edit !~ /^replace /) continue
    old = substr(edit, length("replace ") + 1)
    at = index($0, old)
    if (at == 0 || index(original, old) == 0) continue
    $0 = substr($0, 1, at - 1) edits[edit] substr($0, at + length(old))
    made[edit] = 1
  }
  print
}

END {
  if (edit_count == 0) fail("there is no such answer")
  for (edit in edits) if (!(edit in made)) fail("the program has nothing for: " edit)
}
