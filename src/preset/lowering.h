#pragma once

#include "preset/definition.h"
#include "preset/session.h"

namespace halation {

/// A pass that the look cannot do without was not given.
class MissingPassError : public UsageError {
 public:
  MissingPassError(const std::string& place, const std::string& reader, const PassDeclaration& pass);
  std::string name;
};

/// Adds a look to the session's graph, starting from `session.original`. Throws UsageError.
Picture lower_look(const Look::Definition& look, Session& session, std::uint64_t seed);

}  // namespace halation
