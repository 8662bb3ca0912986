#include "preset/pass.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/text.h"
#include "engine/conversion.h"

namespace halation {
namespace {

Value distance(Value stored, const PixelFormat& format, const DepthEncoding& encoding) {
  using Kind = DepthEncoding::Kind;
  const bool floats = format.type == SampleType::f32;
  const Kind kind = encoding.kind != Kind::automatic ? encoding.kind : floats ? Kind::linear : Kind::ramp;
  if (kind == Kind::linear) {
    const Value units = floats ? stored : round(stored * ((1 << format.bits) - 1));
    // Engines mark empty space with zero, the largest half float, or something huge. NaN fails the tests too.
    const Value is_surface = (units > 0) * (units < 1e9) * (1 - equal(units, 65504));
    return select(is_surface, units * encoding.scale, DepthEncoding::background);
  }
  const bool is_flipped = kind == Kind::inverse_ramp || kind == Kind::reversed;
  // NaN becomes the far end.
  const Value nearness = saturate(is_flipped ? stored : 1 - stored);
  const double span = encoding.far - encoding.near;
  const bool is_ramp = kind == Kind::ramp || kind == Kind::inverse_ramp;
  const Value along = is_ramp ? encoding.far - nearness * span
                              : encoding.near * encoding.far / (nearness * span + encoding.near);
  return along * encoding.scale;
}

Value object_number(Value stored, const PixelFormat& format) {
  if (format.type == SampleType::f32) return round(max(finite(stored, 0), 0));
  const int white = (1 << format.bits) - 1;
  const Value level = round(stored * white);
  // An 8-bit picture saved with 16 bits holds multiples of 257.
  return format.bits == 16 ? select(equal(mod(level, 257), 0), level / 257, level) : level;
}

}  // namespace

const std::vector<std::string>& pass_kind_names() {
  static const std::vector<std::string> names = {"color", "data", "depth", "id", "normal", "texture"};
  return names;
}

const std::vector<PassDeclaration>& standard_passes() {
  static const std::vector<PassDeclaration> passes = {
      {"depth", PassKind::depth, false, "Distance from the camera."},
      {"object_depth", PassKind::depth, false, "The marked objects' own depth, walls ignored."},
      {"id", PassKind::id, false, "Each object's number, with 0 for the background."},
      {"normal", PassKind::normal, false, "Surface normals."},
      {"sky", PassKind::color, false, "The skybox rendered alone."},
      {"albedo", PassKind::color, false, "Base colour, unlit."},
      {"highlight", PassKind::color, false, "Objects drawn in their highlight colours, on black."},
      {"clouds", PassKind::data, false, "A mask of the skybox's clouds."},
      {"roughness", PassKind::data, false, "Surface roughness."},
      {"metalness", PassKind::data, false, "Surface metalness."},
      {"mask", PassKind::data, false, "Any mask."},
      {"noise", PassKind::texture, false, "A tiling noise texture."},
      {"texture", PassKind::texture, false, "Any tiling texture."},
      {"splatter", PassKind::texture, false, "A grey map of where stains appear first."},
      {"vignette", PassKind::texture, false, "A projector's vignette, stretched over the frame."},
  };
  return passes;
}

DepthEncoding::DepthEncoding(std::string_view text) {
  if (text.empty()) return;
  const auto fail = [&](const std::string& cause) {
    throw UsageError(fmt::format("--depth {}: {}", text, cause));
  };
  const std::vector<std::string_view> parts = split(text, ':');
  const std::vector<std::string> names = {"auto", "linear", "ramp", "inverse_ramp", "zbuffer", "reversed"};
  const auto name = std::find(names.begin(), names.end(), parts[0]);
  if (name == names.end()) fail(fmt::format("unknown encoding '{}'. {}", parts[0], suggest(parts[0], names)));
  kind = static_cast<Kind>(name - names.begin());
  bool has_far = false;
  for (const std::string_view part : std::span(parts).subspan(1)) {
    const std::vector<std::string_view> pair = split(part, '=');
    double* const field = pair[0] == "near"    ? &near
                          : pair[0] == "far"   ? &far
                          : pair[0] == "scale" ? &scale
                                               : nullptr;
    if (field == nullptr)
      fail(fmt::format("unknown key '{}'. {}", pair[0], suggest(pair[0], {"near", "far", "scale"})));
    const std::optional<double> number = pair.size() == 2 ? parse_number(pair[1]) : std::nullopt;
    if (!number || *number < 0 || *number > 1e9)
      fail(fmt::format("{0} needs a number from 0 up, as in {0}=10.", pair[0]));
    *field = *number;
    has_far |= field == &far;
  }
  if ((kind == Kind::zbuffer || kind == Kind::reversed) && (near == 0 || !has_far)) {
    fail(fmt::format("a z-buffer needs the camera's planes, as in {}:near=0.05:far=4000.", parts[0]));
  }
  if (far <= near || scale == 0) fail("far must be beyond near, and scale above 0.");
}

std::string flat_depth_note(const Frame& depth) {
  if (depth.size.pixels() == 1) return {};
  // From the bottom up, since ground differs at once and sky does not.
  for (int y = depth.size.height - 1; y >= 0; --y) {
    for (std::size_t x = 0; x < depth.row_bytes(); x += depth.format.pixel_bytes()) {
      if (std::memcmp(depth.row(y) + x, depth.row(0), depth.format.sample_bytes()) != 0) return {};
    }
  }
  return "the depth pass has one value throughout, so everything is at the same distance. 8-bit and 16-bit "
         "files clip distances above 1: export depth as EXR, or map it to 0..1 first. docs/passes.md shows "
         "how.";
}

NamedPicture unpack_pass(Graph& graph, int source, const Frame& frame, PassKind kind,
                         const DepthEncoding& depth) {
  const PixelFormat& format = frame.format;
  if (kind == PassKind::color || kind == PassKind::texture) {
    return {unpack_color(graph, source, frame.size, format), kind == PassKind::texture};
  }
  Picture data = unpack_data(graph, source, frame.size, format);
  if (kind == PassKind::depth) return {{frame.size, distance(data.rgb.r, format, depth), 1, true}};
  if (kind == PassKind::id) return {{frame.size, object_number(data.rgb.r, format), 1, true}};
  if (format.type == SampleType::f32) {
    data = {frame.size, each([](Value v) { return finite(v, 1); }, data.rgb), saturate(data.alpha)};
  } else if (kind == PassKind::normal) {
    // Black is no unit vector, so it can only mean that nothing is there.
    data.rgb = (data.rgb * 2 - 1) * (brightest(data.rgb) > 0);
  }
  data.unblendable = kind == PassKind::normal;
  return {data};
}

}  // namespace halation
