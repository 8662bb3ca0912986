halation_layer(preset halation_nodes)

# The built-in presets are the files in presets/, as string literals.
file(GLOB preset_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/presets/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${preset_files})
set(entries "")
foreach(file IN LISTS preset_files)
  get_filename_component(name ${file} NAME_WE)
  file(READ ${file} text)
  string(APPEND entries "{\"${name}\", R\"preset(${text})preset\"},\n")
endforeach()
file(CONFIGURE OUTPUT built_in_presets.inc CONTENT "@entries@" @ONLY)
target_include_directories(halation_preset PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
