#pragma once

// The functions of ClipBackend.

#include "media/clip/backend.h"

namespace halation::av {

std::unique_ptr<ClipReader> open_reader(const std::filesystem::path& path, const ClipReadOptions& options);
std::shared_ptr<Tracks> open_soundtrack(const std::filesystem::path& path);
std::unique_ptr<ClipWriter> open_writer(const ClipSink& sink, const ClipWriteOptions& options);
std::vector<std::string> join_parts(const std::vector<std::filesystem::path>& paths, const ClipSink& sink);

}  // namespace halation::av
