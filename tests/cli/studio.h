#pragma once

#include <set>

#include "media/still/still.h"
#include "support/catch.h"
#include "support/frames.h"
#include "support/scratch.h"

namespace halation::test {

using Names = std::set<std::string>;

/// A scratch folder in which to run `halation` on pictures.
class Studio : public Scratch {
 public:
  /// Writes a PNG, whatever the name says.
  Frame put(const std::string& name, const Frame& frame) const {
    write_still(path() / name, frame, StillFormat::png);
    return frame;
  }
  Frame put_noise(const std::string& name, unsigned seed = 1, Size size = {48, 32}) const {
    return put(name, random_frame(size, PixelFormat::rgb(), seed));
  }
  Frame picture(const std::string& name) const { return read_still(path() / name).frame; }

  /// Everything but folders below `folder`, hidden names included.
  Names files(const std::string& folder) const {
    Names names;
    std::error_code missing;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path() / folder, missing)) {
      if (!entry.is_directory()) names.insert(entry.path().lexically_relative(path() / folder));
    }
    return names;
  }

  Outcome expect(int status, const std::string& command) const {
    Outcome outcome = run(command);
    INFO(command << '\n' << outcome.err);
    REQUIRE(outcome.status == status);
    return outcome;
  }
};

/// Defines the shell function `await CONDITION...`, which ends the script if the condition stays false.
inline const std::string await =
    "await() { for i in {1..1500}; do \"$@\" && return; sleep 0.02; done; echo \"never: $*\" >&2; exit 99; "
    "}\n";

}  // namespace halation::test
