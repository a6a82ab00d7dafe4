#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "contract/cost.hpp"
#include "contract/dictionary.hpp"
#include "contract/language_page.hpp"
#include "contract/overview.hpp"
#include "contract/standalone_schema.hpp"
#include "gate/pipeline.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

namespace querygate::cli {
namespace {

void describe_root(const View& view, const Resource& root, int filter_depth, const DescribeOptions& options) {
  const SchemaDetail detail = options.generic ? SchemaDetail::generic : SchemaDetail::enumerated;
  if (options.cost) {
    const contract::Cost cost = contract::cost_of(view, root, detail, filter_depth);
    options.json ? print_json(cost.to_json()) : print_result(cost.to_text());
  } else if (options.json) {
    print_json(contract::standalone_schema(view, root, detail));
  } else {
    print_result(contract::dictionary(view, root));
  }
}

void describe_roots(const View& view, contract::Roots roots, int filter_depth, const DescribeOptions& options) {
  const SchemaDetail detail = options.generic ? SchemaDetail::generic : SchemaDetail::enumerated;
  Json by_name = Json::object();
  for (const Resource* root : roots) {
    if (options.json) {
      by_name.edit_members().push_back({root->name, options.cost
                                                        ? contract::cost_of(view, *root, detail, filter_depth).to_json()
                                                        : contract::standalone_schema(view, *root, detail)});
    } else if (options.cost) {
      print_result(root->name);
      describe_root(view, *root, filter_depth, options);
    } else {
      print_result(root->description.empty()
                       ? root->name
                       : fmt::format("{}: {}", root->name, contract::one_line(root->description)));
    }
  }
  if (options.json) print_json(by_name);
  if (view.roots().empty()) print_note("querygate: This caller sees no resource.");
}

Error no_such_root(const View& view, const std::string& name) {
  const std::string nearest = suggest_resource(view, {}, name);
  return {.failure = Failure::unknown_resource,
          .message = fmt::format(
              "This caller has no resource {}. {}", quote(name),
              nearest.empty() ? "`querygate describe` lists them." : fmt::format("Did you mean {}?", quote(nearest)))};
}

}  // namespace

int run_describe(const Invocation& invocation, const DescribeOptions& options) {
  const auto session = CallerSession::open(invocation);
  if (!session) return report(session.error());
  const auto current = session->gate.pipeline(session->caller);
  const Pipeline& pipeline = *current;
  const auto seen = pipeline.view(session->caller);
  if (!seen) return report(seen.error());
  const View& view = **seen;
  std::vector<const Resource*> roots;
  for (const std::string& name : options.resources) {
    if (!roots.emplace_back(view.root(name))) return report(no_such_root(view, name));
  }

  const ToolsetOptions& toolset = pipeline.policy().toolset;
  const Offer named = roots.empty() ? Offer() : options.resources;
  if (options.language || options.functions) {
    print_result((options.language ? contract::language_page : contract::function_page)(view, named));
  } else if (options.all && !view.roots().empty()) {
    print_result(
        contract::whole_overview(view, toolset.resources).value_or(contract::outline(view, toolset.resources)));
  } else if (roots.size() == 1) {
    describe_root(view, *roots[0], toolset.filter_depth, options);
  } else if (roots.empty() || options.json || options.cost) {
    describe_roots(view, roots.empty() ? view.roots() : roots, toolset.filter_depth, options);
  } else {
    print_result(contract::overview_of(view, roots, Offer()));
  }
  return exit_done;
}

}  // namespace querygate::cli
