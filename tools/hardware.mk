# docs/hardware-report.md describes these.
.PHONY: hardware-report predictions

# A solution that does not compile is named in the report, and the others still run.
hardware-report: configure ## write one file on how the course runs on this machine's GPUs
	@[ $(BACKEND) != hip ] || { echo 'error: the hardware report takes BACKEND=cuda or BACKEND=sim' >&2; exit 2; }
	@cmake --build $(BUILD) -j $(JOBS) --target hardware_report_tools
	@[ -x $(BIN)/manygpu ] || { echo 'error: make $@ takes the runner, which needs nlohmann-json' >&2; exit 2; }
	@-MAKEFLAGS='-k --no-print-directory' cmake --build $(BUILD) -j $(JOBS) --target lesson_solutions
	@$(IN_LONG_JOB) $(BY_RUNNER) $${TIME_LIMIT:+--time-limit "$$TIME_LIMIT"} $@

predictions: ## regenerate the hardware report's predictions; L=04 for one lesson
	@$(MAKE) configure BACKEND=sim
	@cmake --build build/sim -j $(JOBS) --target hardware_report_tools lesson_solutions
	@build/sim/bin/manygpu -- $@ "$$L"
