find_package(Catch2 REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(halation_test_support STATIC ${support})
target_include_directories(halation_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(halation_test_support PUBLIC HALATION_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                        HALATION_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(halation_test_support PUBLIC halation_image Catch2::Catch2)
if(HALATION_SANITIZE)
  # A sanitizer's own memory can be neither capped nor told from the program's.
  target_compile_definitions(halation_test_support PUBLIC HALATION_SANITIZED)
endif()
# Tests spend their time in the product, so optimising them only slows the build.
target_compile_options(halation_test_support PUBLIC -O0)
set_source_files_properties(support/frames.cpp PROPERTIES COMPILE_OPTIONS -O2)

# Makes the test program test_<folder> of the .cpp files in that folder. The other arguments are what it links.
function(halation_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE halation_test_support ${ARGN})
  add_test(NAME ${folder} COMMAND test_${folder})
endfunction()

halation_tests(base halation_base)
halation_tests(engine halation_preset)
halation_tests(nodes halation_preset)
halation_tests(preset halation_preset)
add_subdirectory(fuzz)

if(HALATION_ENGINE_ONLY)
  return()
endif()

halation_tests(api halation::halation halation_preset)
halation_tests(still halation_still halation_kernels TBB::tbb PkgConfig::codecs)
halation_tests(compare halation_compare)
add_dependencies(test_compare halation)
add_dependencies(test_still demo_scene)

halation_tests(cli halation_still PkgConfig::codecs)
add_dependencies(test_cli halation)

halation_tests(clips halation_render)
add_dependencies(test_clips halation)

halation_tests(docs halation_preset PkgConfig::codecs)
add_dependencies(test_docs halation)

halation_tests(golden)
add_dependencies(test_golden halation)
