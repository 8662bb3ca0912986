# Each file is a libFuzzer target. Other builds compile them too, so that they keep up with the code.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(HALATION_SANITIZE MATCHES fuzzer)
  # Kernels have no branches worth steering by, and tracing their loops slows everything.
  target_compile_options(halation_kernels PRIVATE -fno-sanitize=fuzzer-no-link)
  foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(fuzz_${name} ${source})
    target_link_libraries(fuzz_${name} PRIVATE halation_test_support halation_preset -fsanitize=fuzzer)
  endforeach()
else()
  add_library(halation_fuzz_targets OBJECT ${sources})
  target_link_libraries(halation_fuzz_targets PRIVATE halation_test_support halation_preset)
endif()
