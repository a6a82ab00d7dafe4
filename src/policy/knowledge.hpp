#pragma once

#include "querygate/json.hpp"

// What a policy says about the business, for an agent to read. None of it changes what a plan means.
namespace querygate {

struct Column;
struct Relation;
struct Resource;

/// Indexes into `Policy::visibility_rules`. A thing is visible when all of them hold.
using Visibility = std::vector<std::size_t>;

/// Another word for a resource or a column, or for one of a column's values.
struct Synonym {
  std::string word;
  /// Null if it stands for the name.
  Json value;
  Visibility visibility;
};

/// A resource, or one of its columns or relations. With no resource it is a closed part, which nobody sees.
struct Named {
  const Resource* resource = nullptr;
  const Column* column = nullptr;
  const Relation* relation = nullptr;
};

/// A note, a term of the glossary or an example.
struct Knowledge {
  enum class Kind : std::uint8_t { note, term, example };
  Kind kind = Kind::note;
  /// The term, or the example's question.
  std::string title;
  /// The note, or the term's meaning.
  std::string text;
  /// What a note is on, or what a term stands for.
  Named subject;
  /// The term's condition or the example's plan, as it was written.
  Json written;
  /// A plan that the caller must be able to send, and the resources that it names. Null if there is none.
  Json plan;
  std::vector<std::string> roots;
  Visibility visibility;
  /// For each name in its prose, the things of that name. The caller must see one of each.
  std::vector<std::vector<Named>> mentions;
  Position position;
  /// Its place in `Policy::knowledge`.
  std::size_t index = 0;
};

/// A warning of `check` that the operator has weighed.
struct AcceptedWarning {
  std::string code;
  std::string subject;
  Position position;
};

}  // namespace querygate
