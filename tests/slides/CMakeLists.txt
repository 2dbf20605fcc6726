# The decks, the blocks that they are built from, and the instructor's guide.
foreach(name blocks decks diagrams guide)
  add_test(NAME slides.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/node.sh" ${name}.mjs
                                       "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  set_tests_properties(slides.${name} PROPERTIES LABELS slides TIMEOUT 600)
  manygpu_allow_skip(slides.${name})
endforeach()

file(GLOB lessons RELATIVE "${PROJECT_SOURCE_DIR}/solutions" "${PROJECT_SOURCE_DIR}/solutions/[0-9][0-9]_*")
foreach(lesson IN LISTS lessons)
  if(TARGET ${lesson}_solution)
    manygpu_course_test(slides.quotes.${lesson} "slides;full" ../slides/quotes.sh ${lesson})
  endif()
endforeach()
