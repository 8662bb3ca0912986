# Makes the static library halation_<name> of the .cpp files in the calling folder. The other arguments are the
# layers and libraries that it may use.
function(halation_layer name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(halation_${name} STATIC ${sources})
  target_include_directories(halation_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(halation_${name} PUBLIC ${ARGN})
endfunction()

add_subdirectory(base)

add_subdirectory(image)

add_subdirectory(kernels)

add_subdirectory(engine)
add_subdirectory(nodes)
add_subdirectory(preset)

if(HALATION_ENGINE_ONLY)
  return()
endif()

add_subdirectory(api)

add_subdirectory(media)

add_subdirectory(render)

add_subdirectory(compare)

add_subdirectory(cli)

add_subdirectory(package)
