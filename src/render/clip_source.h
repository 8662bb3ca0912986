#pragma once

#include "render/clip_job.h"

namespace halation {

/// One frame of the input with its passes.
struct Shot {
  ClipFrame frame;
  Passes passes;
};

/// A job's input and passes, read in lockstep.
class ClipSource {
 public:
  /// Stills are decoded `threads` at a time.
  ClipSource(const ClipJob& job, const Look& look, int threads);
  ~ClipSource();

  /// Its frames are to be taken only through next().
  ClipReader& input() const { return *input_.reader; }
  /// Whether the input's frames have times of their own, as stills do not.
  bool is_timed() const { return input_.stills == nullptr; }
  const std::string& name() const { return input_.name; }

  void skip_to(std::int64_t index);
  /// Throws MediaError if a pass ends before the input does.
  std::optional<Shot> next();

 private:
  class Stills;
  struct Feed {
    std::string name;
    std::unique_ptr<ClipReader> reader;
    Stills* stills = nullptr;  ///< The reader, if it is one of stills.
  };

  /// A lone still is given `repeats` times.
  static Feed open(const Footage& footage, const ReadOptions& options, ClipReadOptions clip_options,
                   Rational rate, std::int64_t repeats);

  std::vector<PassUse> uses_;
  Feed input_;
  std::map<std::string, Feed> passes_;
};

}  // namespace halation
