# The lessons' pages; docs/lesson-pages.md describes their generated blocks.
.PHONY: pages

pages: ## refresh the code and output on the lessons' pages; L=04 for one
	@$(MAKE) configure BACKEND=sim
	@cmake --build build/sim -j $(JOBS) --target lesson_solutions course_tools
	@build/sim/bin/manygpu -- pages "$$L"
