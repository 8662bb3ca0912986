#pragma once

#include <string_view>

namespace halation {

struct GifOutline {
  int frames = 0;         ///< Counted no further than 2.
  bool complete = false;  ///< Whether the first frame is all there.
};

/// Walks a GIF's blocks without decoding them.
GifOutline outline_gif(std::string_view bytes);

}  // namespace halation
