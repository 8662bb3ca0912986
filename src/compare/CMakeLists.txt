pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash>=0.8)
halation_layer(compare halation_render PkgConfig::xxhash)

# The report's page is its files made into one string.
file(READ page/report.css style)
file(READ page/viewer.js viewer)
file(READ page/report.js script)
file(READ page/report.html page)
string(CONFIGURE "${page}" page @ONLY)
configure_file(page/template.h.in page_template.h @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/report.css page/viewer.js page/report.js
                                                               page/report.html)
target_include_directories(halation_compare PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# Its fills and copies of rows are only vectorised at this level.
set_source_files_properties(tile.cpp PROPERTIES COMPILE_OPTIONS -O3)
