#include "http/exports.hpp"

#include <fmt/core.h>

#include <future>

#include "export/file_name.hpp"
#include "http/api.hpp"
#include "http/export_links.hpp"

namespace querygate::http::api {
namespace {

/// In the order of `ExportFormat`.
constexpr auto media_types =
    std::to_array<std::string_view>({"text/csv; charset=utf-8", "application/jsonl",
                                     "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"});

/// Sends a body in chunks, each once the one before it has gone out.
class ChunkedBody {
 public:
  ChunkedBody(const RequestContext& context, Response head) : context_(&context), head_(std::move(head)) {}

  Status send(std::string_view bytes, ExportDeadline deadline) {
    if (!is_flowing_) return Error{.failure = Failure::cancelled, .message = "The client stopped reading."};
    Response part = std::exchange(has_begun_, true) ? Response{.part = Part::next} : std::move(head_);
    part.body = bytes;
    auto receipt = std::make_shared<std::promise<void>>();
    const std::future<void> sent = receipt->get_future();
    part.receipt = std::move(receipt);
    context_->respond(std::move(part));
    is_flowing_ = sent.wait_until(deadline) == std::future_status::ready && !context_->options.stop.stop_requested();
    return is_flowing_ ? Status(Done{}) : Deadline{deadline, context_->options.stop}.error();
  }
  [[nodiscard]] bool has_begun() const { return has_begun_; }

 private:
  const RequestContext* context_;
  Response head_;
  bool has_begun_ = false;
  bool is_flowing_ = true;
};

Response refuse(const RequestContext& context, Error error) {
  return Response::of(context.deployment->pipeline()->refuse(std::move(error), request_of(context)));
}

Response send_export(const RequestContext& context, const PlanReader& read, ExportFormat format,
                     const std::string& resource) {
  if (!context.request.takes_chunks) {
    return refuse(context,
                  {.failure = Failure::invalid_usage,
                   .message = "An export needs HTTP/1.1, in which a download that breaks off can be told from a "
                              "whole one. Behind nginx, set proxy_http_version 1.1."});
  }
  Response head{.content_type = media_types.at(static_cast<std::size_t>(format)),
                .headers = {{"Content-Disposition",
                             fmt::format(R"(attachment; filename="{}.{}")", export_name(resource), spell(format))},
                            {"Referrer-Policy", "no-referrer"}},
                .part = Part::first};
  add_usual_headers(context, head);
  ChunkedBody body(context, std::move(head));
  std::size_t rows = 0;
  const FileSink sink{format, std::bind_front(&ChunkedBody::send, &body), [&](std::size_t more) {
                        Status allowed = context.spend(more);
                        if (allowed) rows += more;
                        return allowed;
                      }};
  const auto exported =
      context.deployment->pipeline(*context.caller)->export_to(*file_writer(sink), read, request_of(context));
  Response end = exported ? Response() : Response::of(exported.error());
  if (body.has_begun()) end.part = exported ? Part::last : Part::broken_off;
  end.row_count = rows;
  return end;
}

std::optional<ExportFormat> format_asked_for(const Request& request) {
  const std::vector<std::string> named = request.parameter("format");
  if (!named.empty()) return named.size() == 1 ? parse_word<ExportFormat>(named[0]) : std::nullopt;
  const auto weight = [&](std::string_view type) {
    return acceptance(request.header("accept"), type.substr(0, type.find(';')));
  };
  return static_cast<ExportFormat>(std::ranges::max_element(media_types, {}, weight) - media_types.begin());
}

}  // namespace

Response export_file(const RequestContext& context) {
  const auto format = format_asked_for(context.request);
  if (!format) return refuse(context, {.failure = Failure::invalid_usage, .message = "format is csv, jsonl or xlsx."});
  return send_export(context, reader_of(context), *format, context.match.subject);
}

Response download(const RequestContext& context) {
  const auto link = open_link(context);
  if (!link) return link.error();
  if (!link->belongs_to(context))
    return refuse(context, {.failure = Failure::not_approved, .message = "This link was made for another caller."});
  const std::string plan = link->plan.dump();
  return send_export(context, plan_from_text(plan), link->format, link->plan["resource"].text());
}

}  // namespace querygate::http::api
