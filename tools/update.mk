# docs/updating.md describes it.

.PHONY: update

# The site file is not read: it may be the very thing that the update fixes.
update: SHELL := /bin/sh
update: ## update the course, and keep every file that you have edited
	@tools/update.sh
