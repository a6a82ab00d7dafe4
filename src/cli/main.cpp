#include <CLI/CLI.hpp>
#include <cstdio>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/commands.hpp"
#include "cli/completion.hpp"
#include "cli/terminal.hpp"
#include "engine/registry.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

namespace querygate::cli {
namespace {

/// Declares every command. Parsing leaves the chosen one in `chosen_`.
class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "querygate " + std::string(version()));
    app_.require_subcommand(0, 1);
    app_.footer(
        "Start with:\n  querygate demo\n\nOr, with your own database:\n  querygate init URL --open\n  querygate "
        "console\n\n"
        "Each command has its own --help.\n"
        "Exit status: 0 done, 1 refused, 2 bad usage or policy, 3 database failure or timeout.");
    add_policy(app_);
    add_init();
    add_check();
    add_describe();
    add_query_and_explain();
    add_export();
    add_tools_and_call();
    add_serving();
    add_console();
    add_audit_and_test();
    add_completion();
  }

  int run(int count, char** arguments) {
    try {
      app_.parse(count, arguments);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      return report(usage_error(explain(error)));
    }
    if (chosen_) return chosen_();
    print_note(app_.help());
    return exit_usage;
  }

 private:
  [[nodiscard]] std::string explain(const CLI::ParseError& error) const {
    const auto named = app_.get_subcommands();
    if (!named.empty()) return std::string(error.what()) + "\nSee `querygate " + named[0]->get_name() + " --help`.";
    std::string message = error.what();
    if (const auto left = app_.remaining(); !left.empty() && !left[0].starts_with('-')) {
      Suggester suggester(left[0]);
      for (const CLI::App* each : app_.get_subcommands({})) suggester.offer(each->get_name());
      message = "There is no command " + quote(left[0]) + '.';
      if (!suggester.best().empty()) message += " Did you mean " + quote(suggester.best()) + '?';
    }
    return message + "\nSee `querygate --help`.";
  }

  void add_policy(CLI::App& to) {
    to.add_option("-p,--policy", invocation_.policy_file, "The policy (default: querygate.yaml)")->type_name("FILE");
  }
  void add_caller(CLI::App& to) {
    to.add_option("--caller", invocation_.caller_json, R"(Who is asking, such as '{"id": "u7", "tenant_id": 1}')")
        ->type_name("JSON");
  }
  void add_caller_and_clock(CLI::App& to) {
    add_caller(to);
    to.add_option("--now", invocation_.now, "The clock for time windows; UTC unless it has an offset")
        ->type_name("ISO-8601");
  }

  CLI::App& command(CLI::App& parent, const char* name, const char* summary, const char* example,
                    std::function<int()> action) {
    CLI::App& added = *parent.add_subcommand(name, summary);
    added.footer(std::string("Example:\n  querygate ") + example);
    added.callback([this, action = std::move(action)] { chosen_ = action; });
    add_policy(added);
    return added;
  }

  void add_init() {
    CLI::App& init = command(app_, "init", "Draft a policy from a database's catalog",
                             "init \"$DATABASE_URL\" --table 'order*' -o shop.yaml",
                             [this] { return run_init(invocation_, init_); });
    init.add_option("url", init_.url, "The database. Its URL starts with " + url_starts());
    CLI::Option* output =
        init.add_option("-o,--output", init_.output, "A new file, or - for standard output (default: the policy file)")
            ->type_name("FILE");
    CLI::Option* open =
        init.add_flag("--open", init_.open, "List every column but secrets, with every grant and no scope");
    init.add_flag("--scoped", init_.scoped, "List every column but secrets, with every grant, within guessed scopes")
        ->excludes(open);
    init.add_flag("--update", init_.update,
                  "Print what the policy lacks: new tables and columns. The URL is then optional")
        ->excludes(output);
    init.add_flag("--no-sample", init_.no_sample, "Take types and relations from the catalog alone, and read no rows");
    init.add_option("--schema", init_.schemas, "Schemas to draft in place of the default one; may be repeated")
        ->type_name("PATTERN")
        ->allow_extra_args(false);
    init.add_option("--table", init_.tables, "Tables to draft, with * and ? as wildcards; may be repeated")
        ->type_name("PATTERN")
        ->allow_extra_args(false);
  }

  void add_check() {
    CLI::App& check = command(app_, "check", "Check the policy against the database, and warn of risks",
                              "check --plans plans --strict", [this] { return run_check(invocation_, check_); });
    add_caller_and_clock(check);
    check.add_option("--plans", check_.plans, "Fail if the policy refuses a .json plan in this folder")
        ->type_name("DIR");
    check.add_flag("--unlisted", check_.unlisted, "List the tables and columns that the policy leaves out");
    CLI::Option* snapshot =
        check.add_option("--snapshot", check_.snapshot, "Fail if columns have appeared or left since this snapshot")
            ->type_name("FILE");
    check.add_flag("--update-snapshot", check_.update_snapshot, "Write today's columns to the snapshot")
        ->needs(snapshot);
    check.add_flag("--access", check_.access, "Say in plain words what the caller can read");
    check.add_option("--against", check_.against, "Fail if the policy allows what this earlier one did not")
        ->type_name("FILE");
    check.add_flag("--strict", check_.strict, "Fail on a warning");
  }

  void add_describe() {
    CLI::App& describe = command(app_, "describe", "Show what a caller's agent is told",
                                 R"(describe invoices --caller '{"tenant_id": 1}')",
                                 [this] { return run_describe(invocation_, describe_); });
    add_caller_and_clock(describe);
    CLI::Option* named = describe.add_option("resource", describe_.resources,
                                             "One or several. Without any, the caller's resources are listed");
    CLI::Option* json = describe.add_flag("--json", describe_.json, "The JSON Schema in place of the dictionary");
    describe.add_flag("--generic", describe_.generic,
                      "With --json or --cost: a schema that does not enumerate columns");
    CLI::Option* cost = describe.add_flag("--cost", describe_.cost, "The size of each part of the contract, in bytes");
    CLI::Option* language = describe.add_flag("--language", describe_.language, "The guide to the plan language");
    CLI::Option* functions =
        describe.add_flag("--functions", describe_.functions, "What each function takes and gives");
    CLI::Option* all =
        describe.add_flag("--all", describe_.all, "Every resource at one look, as the describe tool gives it");
    for (CLI::Option* text : {language, functions, all}) text->excludes(json, cost);
    all->excludes(named, language, functions);
    language->excludes(functions);
  }

  void add_plan_options(CLI::App& to) {
    add_caller_and_clock(to);
    to.add_option("file", query_.file, "The plan as JSON, or - for standard input")->type_name("FILE")->required();
    to.add_option("--max-rows", query_.max_rows, "In place of the policy's max_rows")->check(CLI::Range(1, 10'000'000));
    to.add_option("--source", query_.source, "Another of the policy's sources, such as a replica")->type_name("NAME");
  }

  void add_query_and_explain() {
    CLI::App& query =
        command(app_, "query", "Run a plan", R"(query plan.json --caller '{"tenant_id": 1}' --format csv)",
                [this] { return run_query(invocation_, query_); });
    add_plan_options(query);
    query.add_option("--timeout-ms", query_.timeout_ms, "In place of the policy's timeout_ms")
        ->check(CLI::Range(1, 86'400'000));
    query.add_option("--format", query_.format, "Default: table on a terminal, json elsewhere")
        ->check(CLI::IsMember({"json", "table", "csv"}));
    query.add_flag("--compact", query_.compact, "JSON with each row as an array");
    query.add_option("--prompt", query_.prompt, "The user's question, for the audit record");
    CLI::App& explain = command(app_, "explain", "Show a plan's SQL and bindings without running it",
                                R"(explain plan.json --caller '{"tenant_id": 1}')",
                                [this] { return run_explain(invocation_, query_); });
    add_plan_options(explain);
    explain.add_flag("--analyze", query_.analyze, "Run it, and show how the database did that");
  }

  void add_export() {
    CLI::App& exports = command(app_, "export", "Write a plan's whole result to a file",
                                R"(export plan.json -o orders.xlsx --caller '{"tenant_id": 1}')",
                                [this] { return run_export(invocation_, query_); });
    add_plan_options(exports);
    exports.add_option("-o,--output", query_.output, "The file, or - for standard output")
        ->type_name("FILE")
        ->required();
    exports.add_option("--format", query_.format, "Default: by the output's name, or else csv")
        ->check(CLI::IsMember({"csv", "jsonl", "xlsx"}));
    exports.add_option("--timeout-ms", query_.timeout_ms, "In place of the policy's exports.timeout_ms")
        ->check(CLI::Range(1, 86'400'000));
    exports.add_option("--prompt", query_.prompt, "The user's question, for the audit record");
  }

  void add_tools_and_call() {
    static const std::vector<std::string> providers{"mcp", "openai", "anthropic", "gemini", "openai-responses"};
    CLI::App& tools =
        command(app_, "tools", "Print the caller's tool definitions",
                R"(tools --for openai --caller '{"tenant_id": 1}')", [this] { return run_tools(invocation_, tools_); });
    add_caller_and_clock(tools);
    const auto choose = [this](const std::string& name) {
      tools_.provider = static_cast<Provider>(std::ranges::find(providers, name) - providers.begin());
    };
    tools.add_option_function<std::string>("--for", choose, "The provider's format (default: mcp)")
        ->check(CLI::IsMember(providers));
    tools.add_flag("--strict", tools_.strict, "Mark tools strict wherever the provider's rules allow");

    CLI::App& call = command(app_, "call", "Call one tool as an agent would",
                             R"(call describe_query_resource '{"resource": "invoices"}')",
                             [this] { return run_call(invocation_, call_); });
    add_caller_and_clock(call);
    call.add_option("tool", call_.tool, "The tool's name")->required();
    call.add_option("arguments", call_.arguments, "A JSON object, or - for standard input (default: {})");
    call.add_option("--prompt", call_.prompt, "The user's question, for the audit record");
  }

  void add_serving() {
    CLI::App& mcp = command(app_, "mcp", "Serve MCP over standard input and output, for one caller",
                            R"(mcp -p /etc/querygate.yaml --caller '{"id": "u7", "tenant_id": 1}')",
                            [this] { return run_mcp(invocation_, open_url_); });
    add_caller_and_clock(mcp);
    mcp.add_option("--open", open_url_, "Serve all of your own database, with no policy and no scopes")
        ->type_name("URL")
        ->excludes("--policy")
        ->excludes(app_.get_option("--policy"))
        ->excludes("--caller");

    CLI::App& serve = command(app_, "serve", "Serve the HTTP API, and MCP at /mcp", "serve --listen 127.0.0.1:8080",
                              [this] { return run_serve(invocation_, serve_); });
    add_caller_and_clock(serve);
    serve.add_option("--listen", serve_.listen, "Default: " + serve_.listen)->type_name("HOST:PORT");
    serve
        .add_flag("--for-parent", serve_.for_parent, "Serve only the program that started it, which names each caller")
        ->excludes("--caller");

    CLI::App& token =
        command(app_, "token", "Make a development token or an API key",
                R"(token --caller '{"id": "u7", "tenant_id": 1}')", [this] { return run_token(invocation_, token_); });
    add_caller(token);
    token.add_option("--expires-in", token_.expires_in_seconds, "The token's lifetime (default: 3600)")
        ->type_name("SECONDS");
    token.add_option("--api-key", token_.api_key, "Make an API key of this name in place of a token")
        ->type_name("NAME");
  }

  void add_console() {
    CLI::App& console =
        command(app_, "console", "Try the policy in a browser, as any caller", R"(console --caller '{"tenant_id": 1}')",
                [this] { return run_console(invocation_, console_); });
    CLI::App& demo = command(app_, "demo", "Open the console on built-in sample data", "demo",
                             [this] { return run_demo(invocation_, console_); });
    demo.remove_option(demo.get_option("--policy"));
    for (CLI::App* each : {&console, &demo}) {
      add_caller_and_clock(*each);
      each->add_option("--listen", console_.listen, "A loopback address (default: a free port of 127.0.0.1)")
          ->type_name("HOST:PORT");
    }
  }

  void add_audit_and_test() {
    CLI::App& audit = *app_.add_subcommand("audit", "Read the audit file")
                           ->require_subcommand(1)
                           ->footer("Example:\n  querygate audit report");
    add_policy(audit);
    CLI::App& summary =
        command(audit, "report", "Show rejections by code, slow plans and recurring plans",
                "audit report audit.jsonl --top 10", [this] { return run_audit_report(invocation_, audit_); });
    summary.add_option("file", audit_.file, "A JSON Lines file, or - for standard input (default: the policy's)")
        ->type_name("FILE");
    summary.add_option("--top", audit_.top, "How many slow and recurring plans to show (default: 5)")
        ->check(CLI::Range(1, 1000));

    CLI::App& test = command(app_, "test", "Run your own assertions about who can read what", "test tests.yaml",
                             [this] { return run_test(invocation_, test_file_); });
    add_caller_and_clock(test);
    test.add_option("file", test_file_, "The assertions as YAML, or - for standard input")
        ->type_name("FILE")
        ->required();
  }

  void add_completion() {
    using Writer = std::string (*)(const CommandOutline&);
    static const std::map<std::string, Writer> writers{
        {"bash", bash_completion}, {"fish", fish_completion}, {"zsh", zsh_completion}};
    CLI::App& completion = command(app_, "completion", "Print a shell's script for completing these commands",
                                   "completion fish > ~/.config/fish/completions/querygate.fish", [this] {
                                     print_result(writers.at(shell_)(outline_of(app_)));
                                     return exit_done;
                                   });
    completion.remove_option(completion.get_option("--policy"));
    completion.add_option("shell", shell_, "The shell to print it for")->check(CLI::IsMember(writers))->required();
  }

  CLI::App app_{"The safe boundary between an AI agent and a database.", "querygate"};
  std::function<int()> chosen_;
  Invocation invocation_;
  InitOptions init_;
  CheckOptions check_;
  DescribeOptions describe_;
  QueryOptions query_;
  ToolsOptions tools_;
  CallOptions call_;
  ServeOptions serve_;
  ConsoleOptions console_;
  TokenOptions token_;
  AuditOptions audit_;
  std::string open_url_;
  std::string test_file_;
  std::string shell_;
};

}  // namespace
}  // namespace querygate::cli

int main(int count, char** arguments) {
  using querygate::cli::report;
#ifdef __GLIBC__
  // Left to itself, glibc raises these after one large request, and each thread then keeps up to 64 MB.
  mallopt(M_MMAP_THRESHOLD, 2 << 20);
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
#endif
  try {
    const int status = querygate::cli::CommandLine().run(count, arguments);
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    return report({.message = "Cannot write to standard output, so the result is incomplete."});
  } catch (const std::exception& error) {
    return report({.message = "The command failed.", .detail = error.what()});
  }
}
