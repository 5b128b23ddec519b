cmake_minimum_required(VERSION 3.20)
project(firmware C ASM)
include(CheckIncludeFile)
check_include_file(stdint.h HAS_STDINT)
if(NOT HAS_STDINT)
  message(FATAL_ERROR "a check could not compile")
endif()

add_library(scale STATIC scale.c)
add_executable(firmware main.c)
target_link_libraries(firmware scale)
add_custom_command(TARGET firmware POST_BUILD
  COMMAND ${CMAKE_OBJCOPY} -O ihex firmware firmware.hex
  COMMAND ${CMAKE_SIZE} firmware)
