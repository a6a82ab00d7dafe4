#pragma once

#include <functional>

#include "policy/policy.hpp"
#include "policy/sample.hpp"

namespace querygate {

/// A policy before it is checked, from a file or a builder.
struct Document {
  Json root;
  /// Where relative paths start.
  std::string directory;
  std::string name;
  std::vector<PolicyPart::Callback> callbacks;
  /// See `Policy::included`.
  std::vector<std::string> included;

  /// Merges in what `include` names.
  static Result<Document> read(const std::string& file);
};

/// A place where a term reads a column that has a mask or `filter_values` for some caller.
struct ConcealedRead {
  const Column* column = nullptr;
  syntax::Location at;
  /// It is only compared with values that the policy fixes.
  bool against_constants = false;
};

/// What a computed column or a measure turns out to be.
struct TermFacts {
  Type type = Type::string;
  bool aggregated = false;
  Visibility visibility;
  std::vector<std::string> unlisted_inputs;
  std::vector<ConcealedRead> concealed_reads;
};

/// What loading needs from later stages, handed in so that dependencies point one way.
struct LoadServices {
  /// Relative paths start at `directory`.
  std::function<Result<Source, std::string>(std::string_view url, const std::string& directory)> read_url;
  /// Tables other than those named may come without their columns.
  std::function<Result<Catalog>(const Source&, const std::vector<std::string>& tables)> read_catalog;
  std::function<Result<TermFacts, std::vector<Issue>>(const Policy&, const Resource&, const syntax::PolicyTerm&)>
      check_term;
  std::function<std::vector<Issue>(const Policy&, const NamedTool&)> check_tool;
  /// Checks a plan that an agent is shown, and may copy.
  std::function<std::vector<Issue>(const Policy&, const Json& plan)> check_example;
  /// For a source whose catalog has been read. Without it, no rows are looked at.
  std::function<TakeSample(const Source&)> sampler_of;
};

/// Loads all but the `closed` parts. `earlier` is what the same document gave before the schema changed.
Result<std::shared_ptr<const Policy>> load_policy(const Document& document, const LoadServices& services,
                                                  const ClosedParts& closed = {}, const Policy* earlier = nullptr);

/// Closes each part that does not fit the database, then whatever needs a closed part, and loads the rest. It may ask
/// for a catalog several times.
Result<std::shared_ptr<const Policy>> load_what_fits(const Document& document, const LoadServices& services,
                                                     const Policy* earlier);

/// One of the document's sources, with its `session` and `per_caller`. It reads no catalog.
Result<Source> load_one_source(const Document& document, const Json& source, const LoadServices& services);

/// Merges in what `include` names.
Status merge_includes(Document& document);

/// Checks the rule that a scope callback returned.
Result<Rule> load_callback_rule(const Policy& policy, const Resource& resource, const Json& rule);

/// Why a named tool may not have this name. Empty if it may.
std::string_view fault_in_tool_name(const Policy& policy, const std::string& name);

}  // namespace querygate
