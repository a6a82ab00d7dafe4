#include <fmt/core.h>

#include "contract/dictionary.hpp"
#include "contract/standalone_schema.hpp"
#include "gate/pipeline.hpp"
#include "value/digest.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

// The methods of `Gate` that tell an agent what it may ask.
namespace querygate {

Result<std::vector<ResourceSummary>> Gate::resources(const Caller& caller) const {
  const auto current = pipeline(caller);
  const auto view = current->view(caller);
  if (!view) return view.error();
  std::vector<ResourceSummary> summaries;
  for (const Resource* root : (*view)->roots()) summaries.push_back({root->name, root->description});
  return summaries;
}

Result<Contract> Gate::contract(std::string_view resource, const Caller& caller) const {
  const auto current = pipeline(caller);
  const auto view = current->view(caller);
  if (!view) return view.error();
  const Resource* root = (*view)->root(resource);
  if (!root) {
    const std::string message = fmt::format("There is no resource {}.", quote(resource));
    return Error{.failure = Failure::unknown_resource,
                 .message = message,
                 .issues = {{"resource", "unknown_resource", message, suggest_resource(**view, {}, resource)}}};
  }
  Contract contract{contract::dictionary(**view, *root), contract::standalone_schema(**view, *root)};
  contract.fingerprint = sha256_hex(contract.dictionary);
  return contract;
}

}  // namespace querygate
