# The website. `make test` leaves these out, since students need neither Python nor Node.js.
manygpu_test_script(website cases.sh ARGS "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" "${CMAKE_CURRENT_BINARY_DIR}"
                    LABELS website SLOW_LABELS long TIMEOUT 900)

foreach(form full handout)
  set_tests_properties(website.${form}_builds PROPERTIES FIXTURES_SETUP website_${form})
  set_tests_properties(website.${form}_pages_in_chromium PROPERTIES FIXTURES_REQUIRED website_${form})
endforeach()
set_tests_properties(website.works_in_chromium PROPERTIES FIXTURES_REQUIRED website_full)
set_tests_properties(website.each_kind_of_page_in_chromium PROPERTIES FIXTURES_REQUIRED website_handout)
set_tests_properties(website.handout_holds_no_answer PROPERTIES FIXTURES_REQUIRED "website_full;website_handout")
