halation_layer(clip halation_media ${CMAKE_DL_LIBS})
target_compile_definitions(halation_clip PRIVATE HALATION_FFMPEG_MODULE="libhalation_ffmpeg.so")

pkg_check_modules(FFMPEG REQUIRED IMPORTED_TARGET libavformat>=59.27 libavcodec libavutil libswscale libswresample)
file(GLOB sources CONFIGURE_DEPENDS ffmpeg/*.cpp)
add_library(halation_ffmpeg MODULE ${sources})
target_link_libraries(halation_ffmpeg PRIVATE halation_image PkgConfig::FFMPEG)
set_target_properties(halation_ffmpeg PROPERTIES PREFIX lib SUFFIX .so VISIBILITY_INLINES_HIDDEN ON)
add_dependencies(halation_clip halation_ffmpeg)
install(TARGETS halation_ffmpeg LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/halation)
if(HALATION_SANITIZE)
  # The sanitizers call dlopen themselves, and only the older kind of run path applies to other libraries' calls.
  target_link_options(halation_clip INTERFACE LINKER:--disable-new-dtags)
endif()
