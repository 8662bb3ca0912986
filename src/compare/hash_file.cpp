#include "compare/hash_file.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "base/json.h"
#include "base/text.h"
#include "halation/error.h"
#include "media/output_file.h"
#include "preset/renderer.h"

namespace halation {
namespace {

constexpr int hash_file_version = 1;
constexpr std::size_t max_hash_file_bytes = 256 << 20;

static_assert(std::endian::native == std::endian::little, "Hashes are of little-endian samples.");

Frame canonical(Frame frame) {
  if (frame.format.model == ColorModel::yuv) return frame;
  // Only the layout changes, so the engine must find no colours to convert.
  frame.format.transfer = frame.format.type == SampleType::f32 ? Transfer::linear : Transfer::display;
  frame.format.primaries = Primaries::bt709;
  PixelFormat format = frame.format;
  format.model = ColorModel::rgb;
  format.alpha = is_translucent(frame);
  return convert(frame, format);
}

std::vector<std::string> read_hashes(const std::filesystem::path& path) {
  Json json;
  try {
    json = parse_json(read_text_file(path, max_hash_file_bytes), path.string());
  } catch (const UsageError& error) {
    throw MediaError(error.what());
  }
  if (!json.is_object() || json["version"] != hash_file_version || !json["frames"].is_array() ||
      !std::ranges::all_of(json["frames"], &Json::is_string)) {
    throw MediaError(
        fmt::format("{}: not a hash file of version {}. Upgrade Halation, or write it again with --update.",
                    path.string(), hash_file_version));
  }
  return json["frames"];
}

}  // namespace

std::string frame_hash(const Frame& frame) {
  const Frame pixels = canonical(frame);
  const PixelFormat& format = pixels.format;
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_64bits_reset(state.get());
  std::string layout = fmt::format("{} {}", format.channels(), format.bits);
  if (format.model == ColorModel::yuv) {
    layout += fmt::format(" {} {} {} {}", format.chroma_shift_x, format.chroma_shift_y, int(format.matrix),
                          format.full_range);
  }
  XXH3_64bits_update(state.get(), layout.data(), layout.size());
  for (int plane = 0; plane < format.planes(); ++plane) {
    for (int y = 0; y < format.plane_size(pixels.size, plane).height; ++y) {
      XXH3_64bits_update(state.get(), pixels.row(y, plane), pixels.row_bytes(plane));
    }
  }
  return fmt::format("{}x{} {:016x}", frame.size.width, frame.size.height, XXH3_64bits_digest(state.get()));
}

void write_hash_file(const std::filesystem::path& path, const FrameSource& frames, std::int64_t first_frame) {
  Json json = {{"version", hash_file_version}, {"first_frame", first_frame}, {"frames", Json::array()}};
  while (const std::optional<Frame> frame = frames.next()) json["frames"].push_back(frame_hash(*frame));
  write_file(path, json.dump(2) + "\n");
}

Result compare_with_hash_file(const FrameSource& actual, const std::filesystem::path& path,
                              std::int64_t first_frame) {
  Judge judge(actual.is_clip, first_frame);
  for (const std::string& expected : read_hashes(path)) {
    const std::optional<Frame> frame = actual.next();
    if (!frame) {
      judge.add_unmatched(/*is_actual=*/false);
      continue;
    }
    const std::string hash = frame_hash(*frame);
    judge.add(
        {.reason = hash == expected ? "" : fmt::format("the hash is {}, expected {:.40}", hash, expected),
         .evidence = {.actual = frame}});
  }
  while (actual.next()) judge.add_unmatched(/*is_actual=*/true);
  return judge.verdict();
}

}  // namespace halation
