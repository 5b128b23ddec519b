# CMake finds the system's libraries only if `cc -v` tells it their folder.
cmake_minimum_required(VERSION 3.20)
project(search C)
find_library(MATH m REQUIRED)
message(STATUS "found ${MATH}")
