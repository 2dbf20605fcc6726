# docs/building.md describes it.

.PHONY: doctor

doctor: ## see what works here, which lessons will run, and how to fix the rest
	@JOBS='$(JOBS)' ARCH='$(ARCH)' tools/doctor.sh
