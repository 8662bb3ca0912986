halation_layer(engine halation_kernels TBB::tbb)
