#pragma once

#include "render/clip_job.h"

namespace halation {

/// A digest of all that decides a job's output, apart from its shard. Files count by content and not by name,
/// since machines mount them in different places; of large ones, only the size and both ends are read.
std::uint64_t fingerprint(const ClipJob& job, const Look& look);

}  // namespace halation
