file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(demo_scene EXCLUDE_FROM_ALL ${sources})
target_link_libraries(demo_scene PRIVATE halation_still TBB::tbb)
