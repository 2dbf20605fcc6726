# Copies of the course for others. docs/installing.md and docs/handout.md describe them.

# What the user typed reaches the commands through the environment, and is never expanded.
override PREFIX := $(or $(value PREFIX),~/.local)

.PHONY: installable install package handout spare-handouts

install installable package: export MANYGPU_INSTALLING = 1
installable:
	@$(MAKE) configure BACKEND=sim
	@cmake --build build/sim -j $(JOBS) --target installable

install: export PREFIX := $(PREFIX)
install: installable ## PREFIX=DIR: install simcc and manygpu there; the default is ~/.local
	@case $$PREFIX in '~/'*) PREFIX=$$HOME/$${PREFIX#*/};; esac; \
	  cmake --install build/sim --prefix "$$PREFIX"

package: installable ## the same as a tarball, in build/packages/
	@tools/package.sh build/sim build/packages

handout: ## a copy for students, without the solutions, in build/handout/
	@tools/handout.sh write build/handout

clean: spare-handouts
spare-handouts:
	@tools/handout.sh spare build/handout

# In a handout, help does not list these. The runner itself says why there is no solution or skip.
ifeq ($(wildcard solutions),)
  LACKING := $(file <tools/handout/lacking.txt)
  ifneq ($(filter $(filter-out solution skip,$(LACKING)),$(MAKECMDGOALS)),)
    $(error This copy of the course has no solutions, slides or tests of its own, and that target needs the full one. To start: make next)
  endif
endif
