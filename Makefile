# The front door: thin targets over CMake, CTest and tools/. `make help` lists them.

include tools/site/site.mk

# Asked only once, and only by the targets that need it. Those that run no lesson do not say why.
QUIETLY := $(if $(filter next hint progress solution reset skip debug marks class grade new validate starters,$(MAKECMDGOALS)),2>/dev/null)
BACKEND ?= $(eval BACKEND := $(shell tools/choose_backend.sh build/probe $(QUIETLY)))$(BACKEND)
JOBS ?= $(shell nproc)
BUILD = build/$(BACKEND)
BIN = $(BUILD)/bin
# run_tests.sh lowers this to what NVIDIA's GPUs have room for. On others, tests run one at a time.
CTEST_FLAGS = $(if $(filter sim cuda,$(BACKEND)),-j $(JOBS))

COMPILER_sim := simcc
COMPILER_cuda := nvcc
COMPILER_hip := hipcc

# Only a machine that lacks nlohmann-json has no runner. The shell looks, once the tools are built.
BY_RUNNER = $(BIN)/manygpu --build $(BUILD) --$(COMPILER_$(BACKEND)) $(COMPILER_$(BACKEND))
RUN_LESSON = $$([ -x $(BIN)/manygpu ] && echo $(BY_RUNNER) -- $@ || echo tools/without_runner.sh $@ $(BUILD)) "$$L" $(ARGS)

MAKEFLAGS += --no-print-directory
.DEFAULT_GOAL := help
.PHONY: help run test test-full build configure bench timeline scaling profile sanitize lint format clean

help: ## list these targets
	@awk -F ':.*## ' '/^[a-zA-Z-]+:.*## / && !index(" $(LACKING) ", " " $$1 " ") \
	  { printf "  make %-10s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)
	@echo 'Settings: BACKEND=cuda|sim, ARCH=90 (GPU architectures), JOBS=4, ARGS="--gpus 2" (for the programs)'
	@echo '          BACKEND=hip and ARCH=gfx90a build lesson 20 for AMD GPUs'

run: configure ## build and run every lesson's solution, and print one table; L=04 runs one, and shows its output
	@cmake --build $(BUILD) -j $(JOBS) --target course_tools $(if $(value L),,lesson_solutions)
	@$(if $(value L),$(IN_JOB),$(IN_LONG_JOB)) $(RUN_LESSON)

test: build ## build and run the tests
	@$(IN_LONG_JOB) tools/run_tests.sh $(BUILD) $(CTEST_FLAGS) \
	  --label-exclude '^(full|install|release[0-9]+|pages|slides|website)$$'

test-full: build ## the same, with the exhaustive ones, and those of installing, earlier releases and the documents
	@$(IN_LONG_JOB) tools/run_tests.sh $(BUILD) $(CTEST_FLAGS)

build: configure ## build only
	@cmake --build $(BUILD) -j $(JOBS)

configure:
	@tools/setup.sh $(BACKEND)
	@cmake -S . -B $(BUILD) -DMANYGPU_BACKEND=$(BACKEND) -DCMAKE_RULE_MESSAGES=OFF \
	  $(if $(and $(ARCH),$(filter cuda,$(BACKEND))),'-DCMAKE_CUDA_ARCHITECTURES=$(ARCH)') \
	  $(if $(filter hip,$(BACKEND)),'-DCMAKE_HIP_ARCHITECTURES=$(ARCH)') $(CMAKE_FLAGS)
	@ln -sf $(BUILD)/compile_commands.json compile_commands.json

bench: configure ## measure the solutions beside the libraries, and their scaling; ARGS=--help
	@cmake --build $(BUILD) -j $(JOBS) --target bench_programs
	@$(IN_LONG_JOB) $(BIN)/bench $(BIN) $(BUILD)/bench.json $(ARGS)

timeline: ## L=04: draw a run on the simulator as an HTML page
	@$(MAKE) configure BACKEND=sim
	@cmake --build build/sim -j $(JOBS) --target course_tools manygpu-timeline >/dev/null
	@build/sim/bin/manygpu -- $@ "$$L" $(ARGS)

scaling: configure ## L=06: time a lesson on 1, 2, 4 and 8 GPUs, strong and weak; SOLUTION=1 for the solution
	@cmake --build $(BUILD) -j $(JOBS) --target course_tools >/dev/null
	@[ -x $(BIN)/manygpu ] || { echo 'error: make scaling takes the runner, which needs nlohmann-json' >&2; exit 2; }
	@$(IN_LONG_JOB) $(BY_RUNNER) $(if $(filter-out 0 no,$(SOLUTION)),--solution) \
	  $${TIME_LIMIT:+--time-limit "$$TIME_LIMIT"} -- $@ "$$L" $(ARGS)

profile: configure ## L=04: run a lesson under Nsight Systems
sanitize: configure ## L=04: run a lesson under compute-sanitizer
profile sanitize:
	@cmake --build $(BUILD) -j $(JOBS) --target course_tools
	@$(IN_JOB) $(RUN_LESSON)

lint: ## check format, scripts, types and starters, and run clang-tidy
	@tools/lint.sh

format: ## reformat the sources
	@tools/lint.sh --fix

clean: ## remove all that was built
	rm -rf build compile_commands.json

include $(sort $(wildcard tools/*.mk))

.DEFAULT:
	@echo 'error: there is no such target. The lessons are $(sort $(LESSON_NUMBERS)); make help lists the rest.' >&2
	@exit 2
