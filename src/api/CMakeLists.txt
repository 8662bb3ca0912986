add_library(halation_library SHARED halation.cpp)
add_library(halation::halation ALIAS halation_library)
target_link_libraries(halation_library PRIVATE halation_preset)
target_include_directories(halation_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                   $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(halation_library PUBLIC cxx_std_17)
target_link_options(halation_library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# Before 1.0, each minor release may change the interface.
set_target_properties(halation_library PROPERTIES OUTPUT_NAME halation EXPORT_NAME halation VERSION ${PROJECT_VERSION}
                                                  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
