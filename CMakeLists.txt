cmake_minimum_required(VERSION 3.22)
project(halation VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A game's post-processing look for screenshots and footage, without a GPU")

option(HALATION_TESTS "Build the tests" ON)
option(HALATION_ENGINE_ONLY "Build only the engine, without codecs or the program" OFF)
option(HALATION_WERROR "Treat warnings as errors" OFF)
set(HALATION_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# A fused multiply-add rounds differently and only some CPUs have one, so it would break the pixel promise.
add_compile_options(-ffp-contract=off -fno-semantic-interposition -Wall -Wextra -Wshadow
                    -Wno-missing-field-initializers)
add_link_options(LINKER:--as-needed)
if(HALATION_WERROR)
  add_compile_options(-Werror)
endif()
if(HALATION_SANITIZE)
  add_compile_options(-fsanitize=${HALATION_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${HALATION_SANITIZE})
endif()

include(GNUInstallDirs)
# Where programs look for the FFmpeg module.
set(CMAKE_BUILD_RPATH "$ORIGIN")
set(CMAKE_INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}/halation")

find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  # Recent releases declare fmt::format in fmt/core.h only on request.
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
endif()
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

add_subdirectory(src)
add_subdirectory(assets/scene)
if(HALATION_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
