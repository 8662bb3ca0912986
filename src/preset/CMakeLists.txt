halation_layer(preset halation_kernels TBB::tbb)
