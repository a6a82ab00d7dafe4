#include "mcp/views.hpp"

#include <algorithm>

#include "tools/tool.hpp"

namespace querygate::mcp {
namespace {

constexpr std::string_view extension_name = "io.modelcontextprotocol/ui";
constexpr std::string_view page_type = "text/html;profile=mcp-app";

}  // namespace

bool can_show_views(const Json& client_capabilities) {
  const Json::Array& types = client_capabilities["extensions"][extension_name]["mimeTypes"].items();
  return std::ranges::count(types, page_type, &Json::text) > 0;
}

Json view_extension() { return Json().set(extension_name, Json::object()); }

void attach_view(Json& tool) {
  const std::string& name = tool["name"].text();
  if (name == tools::describe_tool_name || name == tools::table_tool_name || name == tools::export_tool_name) return;
  tool.set("_meta",
           Json().set("ui", Json::object({{"resourceUri", view_uri}, {"visibility", Json::array({"model"})}})));
}

// It declares no domains, so the host lets it load nothing.
Json view_resource() {
  return Json::object({{"uri", view_uri},
                       {"name", "Query result"},
                       {"mimeType", page_type},
                       {"_meta", Json().set("ui", Json().set("prefersBorder", true))}});
}

}  // namespace querygate::mcp
