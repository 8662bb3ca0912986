find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(halation ${sources})
target_compile_definitions(halation PRIVATE HALATION_VERSION="${PROJECT_VERSION}"
                                            HALATION_DESCRIPTION="${PROJECT_DESCRIPTION}")
target_link_libraries(halation PRIVATE halation_compare CLI11::CLI11)
# Parsing a command line takes microseconds, and optimising CLI11 takes most of a minute.
set_source_files_properties(parse.cpp PROPERTIES COMPILE_OPTIONS -O0)
