#pragma once

#include <stdexcept>

namespace halation {

/// A failure that the user can mend. The message names the file or flag, the cause and the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A mistake in the arguments, a preset or a suite: exit status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// An input could not be read or an output could not be written: exit status 3.
class MediaError : public Error {
 public:
  using Error::Error;
};

}  // namespace halation
