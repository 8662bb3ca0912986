halation_layer(still halation_media halation_kernels TBB::tbb)
