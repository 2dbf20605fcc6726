# Run by `cmake --install`: puts the course that `manygpu init` copies into share/manygpu/course.

cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

# read_lines(<variable> <working directory> <command>...)
function(read_lines variable folder)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${folder}" OUTPUT_VARIABLE lines
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\n" ";" lines "${lines}")
  set(${variable} "${lines}" PARENT_SCOPE)
endfunction()

# An earlier installation may have had more, such as the solutions that a handout lacks.
function(remove_earlier_course course listing)
  if(NOT EXISTS "${listing}")
    return()
  endif()
  file(STRINGS "${listing}" files ENCODING UTF-8)
  foreach(file IN LISTS files)
    file(REMOVE "${course}/${file}")
  endforeach()
  execute_process(COMMAND find "${course}" -type d -empty -delete)
endfunction()

# Release 1 had folders where there are links now. What somebody has added to one is still in it.
function(install_link original link)
  if(EXISTS "${link}" AND NOT IS_SYMLINK "${link}")
    message(STATUS "Moved to make room for a link, and kept as: ${link}.kept")
    file(RENAME "${link}" "${link}.kept")
  endif()
  get_filename_component(folder "${link}" DIRECTORY)
  file(READ_SYMLINK "${original}" target)
  file(MAKE_DIRECTORY "${folder}")
  file(CREATE_LINK "${target}" "${link}" SYMBOLIC)
endfunction()

function(install_course source)
  set(course "${CMAKE_INSTALL_PREFIX}/share/manygpu/course")
  set(listing "$ENV{DESTDIR}${course}.txt")
  read_lines(files "${source}" "${source}/tools/course_files.sh" files)
  read_lines(links "${source}" "${source}/tools/course_files.sh" links)
  read_lines(programs "${source}" find -L ${files} -perm -u+x)
  message(STATUS "Installing: $ENV{DESTDIR}${course}")
  remove_earlier_course("$ENV{DESTDIR}${course}" "${listing}")

  foreach(file IN LISTS files)
    get_filename_component(folder "${file}" DIRECTORY)
    get_filename_component(name "${file}" NAME)
    file(REAL_PATH "${source}/${file}" original)
    set(type FILE)
    if(file IN_LIST programs)
      set(type PROGRAM)
    endif()
    file(INSTALL "${original}" DESTINATION "${course}/${folder}" RENAME "${name}" TYPE ${type}
         MESSAGE_NEVER)
  endforeach()
  foreach(link IN LISTS links)
    install_link("${source}/${link}" "$ENV{DESTDIR}${course}/${link}")
  endforeach()

  # By these fingerprints, `make update` later tells which files of a copy are untouched.
  set(record .manygpu/fingerprints)
  string(JOIN "\n" lines ${files} ${links})
  file(WRITE "${listing}" "${lines}\n")
  execute_process(COMMAND "${source}/tools/update.sh" --list WORKING_DIRECTORY "${source}"
                  INPUT_FILE "${listing}" OUTPUT_VARIABLE fingerprints COMMAND_ERROR_IS_FATAL ANY)
  file(APPEND "${listing}" "${record}\n")
  file(WRITE "$ENV{DESTDIR}${course}/${record}" "${fingerprints}")
  file(CHMOD "$ENV{DESTDIR}${course}/${record}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)

  list(TRANSFORM links PREPEND "${course}/")
  set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} ${links} "${course}/${record}"
      "${course}.txt" PARENT_SCOPE)
endfunction()

install_course("${CMAKE_CURRENT_LIST_DIR}/../..")
cmake_policy(POP)
