pkg_check_modules(codecs REQUIRED IMPORTED_TARGET GLOBAL libisal zlib libjpeg libwebp libwebpdemux libtiff-4>=4.5 lcms2 OpenEXR)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_path(QOI_INCLUDE_DIR qoi.h REQUIRED)

halation_layer(still halation_media)
target_include_directories(halation_still SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${QOI_INCLUDE_DIR})
target_link_libraries(halation_still PRIVATE halation_kernels TBB::tbb PkgConfig::codecs)
