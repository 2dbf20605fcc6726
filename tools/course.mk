# The student's targets. docs/checks.md describes them.

LESSON_NUMBERS := $(foreach check,$(wildcard lessons/[0-9]*_*/check.json),\
                    $(firstword $(subst _, ,$(check:lessons/%=%))))

# What the user typed reaches the script through the environment, and is never expanded.
COURSE_SETTINGS := L E KIND SOLUTION TIME_LIMIT EXPORT STUDENT FROM CSV
COURSE_SETTINGS += ASSIGNMENT HIDDEN JUNIT GRADESCOPE MEMORY_LIMIT COMPILE_LIMIT
$(foreach name,$(COURSE_SETTINGS),$(eval override $(name) := $$(value $(name))))
export $(COURSE_SETTINGS)

COURSE = JOBS='$(JOBS)' ARCH='$(ARCH)' IN_JOB='$(IN_JOB)' tools/course.sh '$(BACKEND)'

COMMANDS := check next hint skip debug watch progress marks solution reset class grade new validate starters
.PHONY: $(LESSON_NUMBERS) $(LESSON_NUMBERS:0%=%) NN workflow $(COMMANDS)

$(COMMANDS):
	@$(COURSE) $@

$(LESSON_NUMBERS):
	@L=$@ $(COURSE) check

# `make 4` is `make 04`.
$(foreach number,$(filter 0%,$(LESSON_NUMBERS)),$(eval $(number:0%=%): $(number)))

NN: ## as in `make 04`: build your lesson, run it, and check answer and technique
	@$(COURSE) check

check: ## L=04: the same; L=NAME for a project or a bug hunt
next: ## name the first lesson that you have not finished
hint: ## the next hint; L=04 E=2 chooses lesson and exercise
skip: ## L=04: fill in the exercises that are off the short path; E=2 fills in that one
debug: export DEBUG_ARGS := $(value ARGS)
debug: ## L=04: open gdb on your lesson, stopped at the mistake
watch: ## check a lesson whenever you save it
progress: ## show your progress in each lesson; EXPORT=me.json saves it
marks: ## check the assigned lessons, and show your points
solution: ## L=04: show how your file differs from the solution
reset: ## L=04: restore the starter; your file is kept
class: ## for instructors: who is stuck where, FROM=a folder of exports
grade: ## for instructors: points and feedback, FROM=a folder of handed-in lessons
new: ## for authors: L=NAME starts a lesson, or with KIND=project or KIND=hunt one of those
validate: ## for authors: L=NAME checks that the solution passes, and that the starter does not
starters: ## for authors: regenerate the starters from the solutions

# What GitHub runs. Only the full course, with no assignment in it, is not a student's.
workflow: $(if $(wildcard assignment.json),marks,$(if $(wildcard solutions),test,marks))
