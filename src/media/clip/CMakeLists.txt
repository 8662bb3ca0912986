halation_layer(clip halation_media ${CMAKE_DL_LIBS})
target_compile_definitions(halation_clip PRIVATE HALATION_FFMPEG_MODULE="libhalation_ffmpeg.so")
