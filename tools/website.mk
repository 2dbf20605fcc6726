# The course as a website; docs/website.md describes it.
.PHONY: site

# A slip of the finger must not publish the solutions, so only these values are accepted.
SITE_FORM_ := full
$(foreach word,0 no,$(eval SITE_FORM_$(word) := full))
$(foreach word,1 yes,$(eval SITE_FORM_$(word) := handout))
SITE_FORM := $(SITE_FORM_$(value HANDOUT))

ifneq ($(filter site,$(MAKECMDGOALS)),)
  ifeq ($(SITE_FORM),)
    $(error HANDOUT must be 1 or yes for a site without the solutions, or 0 or no for one with them)
  endif
  MISSPELLED := $(filter-out HANDOUT,$(filter HAND% Hand% hand%,$(MAKECMDGOALS) \
    $(foreach name,$(.VARIABLES),$(if $(filter command,$(origin $(name))),$(name)))))
  ifneq ($(MISSPELLED),)
    $(error For a site without the solutions, write HANDOUT=1 in place of $(MISSPELLED))
  endif
endif

site: ## the course as a website, in build/site/; HANDOUT=1 leaves out the solutions
	@tools/website/setup.sh
	@$(MAKE) configure BACKEND=sim
	@cmake --build build/sim -j $(JOBS) --target lesson_solutions course_tools manygpu-timeline
	@tools/website/build.sh $(SITE_FORM) build/sim/bin build/site
