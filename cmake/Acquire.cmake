# Gets each library from the first of these that has it, without root:
#   1. the system;
#   2. the distribution's package, unpacked into <build>/unpacked/<Debian package>;
#   3. a source archive pinned by its hash, extracted into <build>/sources/<package>-<hash>.
# The network is used only for a library that is in none of the three places yet. A folder gets its
# final name only when it is complete, so an interrupted download is simply done again.

set(contend_unpacked "${PROJECT_BINARY_DIR}/unpacked")
set(contend_sources "${PROJECT_BINARY_DIR}/sources")
set(contend_libraries "")

# Declares a library: its CMake package, the oldest version that will do, its Debian package, and
# the address and SHA-256 of its source archive.
function(contend_need package version debian_package url sha256)
  string(SUBSTRING "${sha256}" 0 12 short_hash)
  set(contend_libraries ${contend_libraries} ${package} PARENT_SCOPE)
  set(contend_${package}_version ${version} PARENT_SCOPE)
  set(contend_${package}_debian ${debian_package} PARENT_SCOPE)
  set(contend_${package}_url "${url}" PARENT_SCOPE)
  set(contend_${package}_sha256 ${sha256} PARENT_SCOPE)
  set(contend_${package}_source "${contend_sources}/${package}-${short_hash}" PARENT_SCOPE)
endfunction()

# Takes the libraries that are on this machine, and leaves the others in `contend_lacking`.
# Sets contend_<package>_origin to a library's package file or source folder, for its licence notice.
function(contend_take_available)
  foreach(package IN LISTS contend_lacking)
    if(TARGET ${package}::${package})  # The project that Contend is part of has its own.
      list(REMOVE_ITEM contend_lacking ${package})
      continue()
    endif()
    # PATHS is searched after the system.
    find_package(${package} ${contend_${package}_version} CONFIG QUIET
      PATHS "${contend_unpacked}/${contend_${package}_debian}/usr")
    if(${package}_FOUND)
      set(contend_${package}_origin "${${package}_CONFIG}" PARENT_SCOPE)
    elseif(IS_DIRECTORY "${contend_${package}_source}")
      add_subdirectory("${contend_${package}_source}" "${contend_${package}_source}-build"
        EXCLUDE_FROM_ALL SYSTEM)
      set(contend_${package}_origin "${contend_${package}_source}" PARENT_SCOPE)
    else()
      continue()
    endif()
    list(REMOVE_ITEM contend_lacking ${package})
  endforeach()
  set(contend_lacking "${contend_lacking}" PARENT_SCOPE)
endfunction()

function(contend_unpack_lacking)
  set(debian_packages "")
  foreach(package IN LISTS contend_lacking)
    list(APPEND debian_packages ${contend_${package}_debian})
  endforeach()
  execute_process(COMMAND bash "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/unpack_packages.sh"
    "${contend_unpacked}" ${debian_packages})
endfunction()

# Not FetchContent, which stops CMake at the first failure, before all that is missing is known.
function(contend_download_lacking)
  set(scratch "${contend_sources}/.partial")
  set(log "${contend_sources}/download.log")
  file(WRITE "${log}" "")
  foreach(package IN LISTS contend_lacking)
    set(url "${contend_${package}_url}")
    message(NOTICE "Downloading ${url}")
    file(REMOVE_RECURSE "${scratch}")
    file(DOWNLOAD "${url}" "${scratch}/archive" STATUS status TIMEOUT 45)
    list(POP_FRONT status code)
    if(NOT code EQUAL 0)
      file(APPEND "${log}" "${url}: ${status}\n")
      if(code EQUAL 28)  # A timeout, which each of the others would also wait for.
        break()
      endif()
      continue()
    endif()
    file(SHA256 "${scratch}/archive" sha256)
    if(NOT sha256 STREQUAL "${contend_${package}_sha256}")
      file(APPEND "${log}" "${url}: its SHA-256 is ${sha256}, not ${contend_${package}_sha256}\n")
      continue()
    endif()
    file(ARCHIVE_EXTRACT INPUT "${scratch}/archive" DESTINATION "${scratch}/tree")
    file(GLOB top_folder "${scratch}/tree/*")
    file(RENAME "${top_folder}" "${contend_${package}_source}")
  endforeach()
  file(REMOVE_RECURSE "${scratch}")
endfunction()

# scripts/common.sh reads missing-libraries.txt, and prints its own message in place of this one.
function(contend_fail_for_lacking)
  set(items "")
  set(command "sudo apt-get update && sudo apt-get install")
  set(table "")
  foreach(package IN LISTS contend_lacking)
    string(APPEND items "  - ${package} ${contend_${package}_version} or later\n")
    string(APPEND command " ${contend_${package}_debian}")
    string(APPEND table "${package} ${contend_${package}_version} ${contend_${package}_debian}\n")
  endforeach()
  file(WRITE "${CMAKE_BINARY_DIR}/missing-libraries.txt" "${table}")
  message(FATAL_ERROR "These libraries are missing, and could not be downloaded:\n${items}"
    "Install them with:\n  ${command}\n"
    "For why the downloads failed, see:\n  ${contend_unpacked}/apt.log\n"
    "  ${contend_sources}/download.log")
endfunction()

# Defines the targets of every declared library, or stops with one list of those that are missing.
macro(contend_acquire_libraries)
  file(REMOVE "${CMAKE_BINARY_DIR}/missing-libraries.txt")
  set(contend_lacking ${contend_libraries})
  contend_take_available()
  if(contend_lacking)
    contend_unpack_lacking()
    contend_take_available()
  endif()
  if(contend_lacking)
    contend_download_lacking()
    contend_take_available()
  endif()
  if(contend_lacking)
    contend_fail_for_lacking()
  endif()
endmacro()
