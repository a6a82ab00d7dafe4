// Puts the gate inside a program, with the policy built in code. Run demo.sh first, to make the database.
#include <iostream>
#include <querygate/querygate.hpp>

namespace qg = querygate;

namespace {

qg::PolicyBuilder invoices_policy(const std::string& database) {
  // Auditors read every tenant's invoices, and everyone else their own tenant's.
  const auto scope = [](const qg::Caller& caller) {
    if (caller["auditor"].is_true()) return qg::rule::everyone();
    return qg::rule::where("tenant_id", "=", qg::rule::caller("tenant_id"));
  };
  const auto invoices =
      qg::ResourceBuilder()
          .scope(scope)
          .soft_delete("deleted_at")
          .column("status", qg::ColumnBuilder().one_of({"draft", "sent", "paid", "void"}).filterable({"="}))
          .column("total", qg::ColumnBuilder().unit("currency:USD").aggregatable({"sum"}));
  return qg::PolicyBuilder().source("sqlite:" + database).caller("tenant_id", "integer").resource("invoices", invoices);
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) {
    std::cerr << "Usage: querygate_embed examples/invoices/invoices.db\n";
    return 2;
  }
  qg::Hooks hooks;
  hooks.observe = [](const qg::Event& event) { std::cerr << event.caller.id() << ": " << name(event.stage) << '\n'; };
  const auto gate = qg::Gate::open(invoices_policy(arguments[1]), hooks);
  if (!gate) {
    std::cerr << gate.error().describe() << '\n';
    return 2;
  }

  const char* plan = R"({"resource": "invoices", "select": [["sum", "total", {"as": "paid"}]],
                         "filters": ["status", "=", "paid"]})";
  for (const qg::Caller& caller :
       {qg::Caller("north").set("tenant_id", 1), qg::Caller("auditor").set("auditor", true), qg::Caller("stranger")}) {
    const auto answer = gate->run(plan, caller);
    std::cout << (answer ? answer->to_json() : answer.error().to_json().dump()) << '\n';
  }
}
