#include "contract/schema.hpp"
#include "contract/tool_schema.hpp"

// A short form is a list whose items mean what their places say, which the schemas that providers share cannot express.
// So this one names the clauses and leaves their insides open, and the tool's description teaches those.
namespace querygate::contract {

Json short_tool_schema(const Abilities& can, const Json& resource) {
  const Json list = schema::list_of(Json::object());
  const Json condition = schema::any_of({list, schema::open_object()});
  const Json whole = schema::of_type("integer");
  const Json flag = schema::of_type("boolean");
  Json::Object keys{{"resource", resource}, {"select", list}, {"filters", condition}};
  if (can.grants.groupable) keys.push_back({"group_by", list});
  keys.push_back({"having", condition});
  if (can.grants.computable) keys.push_back({"qualify", schema::described(condition, "Tests windows")});
  keys.insert(keys.end(), {{"sort", list},
                           {"limit", whole},
                           {"with_ties", flag},
                           {"distinct", flag},
                           {"offset", whole},
                           {"cursor", schema::of_type("string")}});
  if (!can.vectors.empty()) keys.push_back({"similar", similar_schema(can)});
  // A plan that selects only subplans has no resource.
  if (!can.open) return schema::object_of(std::move(keys), {"resource", "select"});
  keys.insert(keys.end(), {{"with", schema::described(condition, "{NAME:plan}, each read as a resource")},
                           {"join", schema::described(list, R"({resource,as,type:left,on:C}, read as as.column)")},
                           {"combine", schema::described(list, "[union|intersect|except,plan]")}});
  return schema::object_of(std::move(keys), {"select"});
}

}  // namespace querygate::contract
