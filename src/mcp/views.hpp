#pragma once

#include "querygate/json.hpp"

// MCP Apps, the extension by which a host shows a tool's result in a page of the server's own.
namespace querygate::mcp {

inline constexpr std::string_view view_uri = "ui://querygate/result.html";
/// In a result's `_meta`, which a host keeps from the model.
inline constexpr std::string_view view_data_key = "querygate/view";

bool can_show_views(const Json& client_capabilities);
/// For the `extensions` of the server's capabilities.
Json view_extension();
/// Points a tool's definition at the page, if the tool gives rows.
void attach_view(Json& tool);
/// The page's entry in a list of resources, and with `text` its contents.
Json view_resource();

}  // namespace querygate::mcp
