# CMake's toolchain file for EmbCC. `embcc install-links` puts it beside the tools, and the release archive in
# share/embcc/cmake.
#
#   EMBCC_TARGET   a triple, such as thumbv7em-none-eabihf; the default is this machine
#   EMBCC_BOARD    or a board, such as stm32f405
#   EMBCC_FLAGS    more options for every compilation and link
#   EMBCC_LIBC     embcc (the default) or system

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES EMBCC_TARGET EMBCC_BOARD EMBCC_FLAGS EMBCC_LIBC)
set(_embcc "${CMAKE_CURRENT_LIST_DIR}/embcc")
if(NOT EXISTS "${_embcc}")
  get_filename_component(_embcc "${CMAKE_CURRENT_LIST_DIR}/../../../bin/embcc" ABSOLUTE)
endif()

function(_embcc_ask answer)
  execute_process(COMMAND "${_embcc}" ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE error
    OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${status}: ${error}")
  endif()
  set(${answer} "${output}" PARENT_SCOPE)
endfunction()

set(_embcc_machine "")
if(EMBCC_TARGET)
  list(APPEND _embcc_machine "--target=${EMBCC_TARGET}")
endif()
if(EMBCC_BOARD)
  list(APPEND _embcc_machine "--board=${EMBCC_BOARD}")
endif()
separate_arguments(_embcc_flags UNIX_COMMAND "${EMBCC_FLAGS}")
_embcc_ask(_embcc_triple ${_embcc_machine} ${_embcc_flags} -dumpmachine)

# Compilations have only options that clangd knows too.
set(_embcc_compile "--target=${_embcc_triple}")
set(_embcc_link "")
if(EMBCC_BOARD)
  _embcc_ask(_embcc_options ${_embcc_machine} --print-board-options)
  string(REPLACE "\n" " " _embcc_options "${_embcc_options}")
  string(REPLACE "\"" "\\\"" _embcc_options "${_embcc_options}")
  string(APPEND _embcc_compile " ${_embcc_options}")
  set(_embcc_link "--board=${EMBCC_BOARD}")
endif()

if(EMBCC_LIBC AND NOT EMBCC_LIBC STREQUAL "embcc")
  string(APPEND _embcc_compile " --libc=${EMBCC_LIBC}")
else()
  # EmbCC finds its own copies of these first; the files are for clangd.
  get_property(_embcc_is_trying GLOBAL PROPERTY IN_TRY_COMPILE)
  if(NOT _embcc_is_trying)
    _embcc_ask(_embcc_nothing sysroot -E ${_embcc_machine} ${_embcc_flags} "${CMAKE_BINARY_DIR}/embcc-sysroot")
    string(APPEND _embcc_compile " -idirafter \"${CMAKE_BINARY_DIR}/embcc-sysroot/include\"")
  endif()
endif()

_embcc_ask(_embcc_native -dumpmachine)
if(NOT _embcc_triple STREQUAL _embcc_native)
  string(REGEX REPLACE "-.*" "" CMAKE_SYSTEM_PROCESSOR "${_embcc_triple}")
  if(_embcc_triple MATCHES "linux")
    set(CMAKE_SYSTEM_NAME Linux)
  else()
    set(CMAKE_SYSTEM_NAME Generic)
  endif()
endif()

set(CMAKE_C_COMPILER "${_embcc}")
set(CMAKE_ASM_COMPILER "${_embcc}")
foreach(_embcc_tool AR RANLIB NM OBJCOPY OBJDUMP SIZE STRIP)
  string(TOLOWER "${_embcc_tool}" _embcc_name)
  set(CMAKE_${_embcc_tool} "${_embcc}-${_embcc_name}" CACHE FILEPATH "EmbCC's ${_embcc_name}")
endforeach()
set(CMAKE_C_COMPILER_AR "${CMAKE_AR}")
set(CMAKE_C_COMPILER_RANLIB "${CMAKE_RANLIB}")
set(CMAKE_C_FLAGS_INIT "${_embcc_compile} ${EMBCC_FLAGS}")
set(CMAKE_ASM_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
set(CMAKE_EXE_LINKER_FLAGS_INIT "${_embcc_link}")
