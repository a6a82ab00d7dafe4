#include <sample.hpp>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "engine/registry.hpp"
#include "policy/yaml.hpp"

namespace querygate::cli {
namespace {

Status write_sample(const std::filesystem::path& policy_file) {
  if (!(std::ofstream(policy_file) << sample_policy << std::flush))
    return usage_error("Cannot write " + policy_file.string() + '.');
  const auto source = source_from_url((*parse_yaml(sample_policy))["source"].text(), policy_file.parent_path());
  if (!source) return usage_error(source.error());
  const auto create = engine_of(*source->engine).create;
  if (!create) return usage_error("This querygate was built without the demo's database engine.");
  return create(*source, sample_schema);
}

}  // namespace

int run_demo(Invocation invocation, const ConsoleOptions& options) {
  std::string folder = std::filesystem::temp_directory_path() / "querygate-demo-XXXXXX";
  if (!mkdtemp(folder.data()))
    return report(usage_error("Cannot make " + folder + ": " + std::generic_category().message(errno) + '.'));
  invocation.policy_file = folder + "/querygate.yaml";
  if (invocation.caller_json.empty()) invocation.caller_json = R"({"id": "you", "tenant_id": 1, "roles": []})";
  const Status written = write_sample(invocation.policy_file);
  if (written)
    print_note("The sample holds the invoices of tenants 1 and 2. Until the demo ends, you can edit its policy: " +
               invocation.policy_file);
  const int status = written ? run_console(invocation, options) : report(written.error());
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
  return status;
}

}  // namespace querygate::cli
