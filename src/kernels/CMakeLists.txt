halation_layer(kernels halation_image hwy::hwy)
# Highway's one-lane fallback lacks shuffles, so ask for the emulated 128-bit one. Highway avoids it on GCC 12.2
# for a fault in the auto-vectoriser, which these kernels have no use for.
target_compile_definitions(halation_kernels PRIVATE HWY_BROKEN_EMU128=0)
target_compile_options(halation_kernels PRIVATE -fno-tree-vectorize)
# GCC would put off each long sum until its end, and run out of registers for the terms.
target_compile_options(halation_kernels PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-ter>)
# The one file without Highway, whose fills the compiler has to vectorise.
set_source_files_properties(plane_view.cpp PROPERTIES COMPILE_OPTIONS -ftree-vectorize)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # The kernels need vectors whose size is known when compiling, so Arm runs them on NEON.
  target_compile_definitions(halation_kernels PRIVATE
                             "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
endif()
