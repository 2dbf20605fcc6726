# manygpu-timeline: turns the simulator's traces of a run into one HTML page. See docs/timeline.md.
find_package(nlohmann_json 3 REQUIRED)

# The page's sources become one string in the program.
function(read_page_files variable)
  set(joined "")
  foreach(name IN LISTS ARGN)
    file(READ "${CMAKE_CURRENT_SOURCE_DIR}/page/${name}" contents)
    string(APPEND joined "${contents}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "page/${name}")
  endforeach()
  set(${variable} "${joined}" PARENT_SCOPE)
endfunction()

read_page_files(page page.html)
read_page_files(style page.css)
read_page_files(script words.js palette.js theme.js lanes.js messages.js page_map.js bookmarks.js
                       view.js layout.js chart.js rulers.js details.js selection.js controls.js
                       address.js frame.js main.js)
string(CONFIGURE "${page}" page @ONLY)
configure_file(page_template.hpp.in page_template.hpp @ONLY)

add_executable(manygpu-timeline main.cpp files.cpp job.cpp page.cpp trace_reader.cpp)
target_compile_features(manygpu-timeline PRIVATE cxx_std_17)
target_compile_options(manygpu-timeline PRIVATE ${MANYGPU_WARNINGS})
target_include_directories(manygpu-timeline PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(manygpu-timeline PRIVATE nlohmann_json::nlohmann_json)
