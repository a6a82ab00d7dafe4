#include "mcp/stdio.hpp"

#include <fmt/core.h>

#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <thread>

#include "mcp/cancellations.hpp"
#include "mcp/line_reader.hpp"
#include "mcp/protocol.hpp"
#include "mcp/subscriptions.hpp"
#include "value/stand_by.hpp"
#include "value/text.hpp"

namespace querygate::mcp {
namespace {

constexpr std::size_t max_line_bytes = std::size_t{4} << 20U;
constexpr std::size_t max_stdio_workers = 8;
/// Past this the reader waits, which holds back a client that writes faster than it is answered.
constexpr std::size_t max_waiting_lines = 256;

bool is_faulty_notification(const Message& message) {
  return message.fault && message.fault->code != RpcCode::invalid_request && message.id.is_null() &&
         !message.method.empty();
}

/// The thread that reads a call also runs it, and another takes over the reading only if the call lasts. So a short
/// call wakes no thread.
class StdioSession {
 public:
  StdioSession(const ChangingTools& tools, const Caller& caller, const RunOptions& options)
      : tools_(&tools), caller_(&caller), options_(&options), context_{.view_page = tools.view_page} {}

  void run() {
    const std::stop_callback on_stop(options_->stop, [this] { disconnect(); });
    const std::jthread watcher([this](const std::stop_token& stop) { watch(stop); });
    work();
    workers_.clear();
    subscriptions_.close();
  }

 private:
  struct Line {
    Payload payload;
    /// One for each message.
    std::vector<std::stop_source> stops;
    std::list<Cancellations::Entry> entries;
  };

  void watch(const std::stop_token& stop) {
    std::mutex unshared;
    std::unique_lock lock(unshared);
    std::condition_variable_any pause;
    while (!pause.wait_for(lock, stop, tools_->interval, [&] { return stop.stop_requested(); })) {
      if (tools_->poll()) subscriptions_.announce_tools();
    }
  }

  /// Answers other messages until a tool call comes, and returns that. Empty at the end of the session.
  std::optional<Line> read_call() {
    for (auto text = input_.next(); text && !disconnected_; text = input_.next()) {
      if (text->size() > max_line_bytes) {
        send(RpcError{RpcCode::invalid_request, fmt::format("A message may have {} bytes at most.", max_line_bytes)}
                 .reply_to({}));
      } else if (!trim(*text).empty()) {
        Line line = accept(Payload::read(*text, context_));
        if (!line.entries.empty()) return line;
        reply_to(std::move(line));
      }
    }
    return std::nullopt;
  }

  Line accept(Payload payload) {
    Line line{.payload = std::move(payload)};
    for (const Message& message : line.payload.messages) {
      std::stop_source& stop = line.stops.emplace_back();
      if (message.is_tool_call()) line.entries.emplace_back(cancellations_, "", message.id, stop);
      if (disconnected_) stop.request_stop();
      if (const Json* id = message.cancels()) {
        cancellations_.cancel("", *id);
        subscriptions_.cancel(*id);
      }
      if (Subscriptions::is_request(message)) subscriptions_.listen(message);
      if (!message.fault && message.method == "notifications/initialized") subscriptions_.note_handshake();
      if (!message.fault && !message.is_stateless() && message.method == "initialize") {
        context_.session_revision = negotiate_revision(message);
        context_.session_shows_views = !message.view_page.empty();
      }
    }
    return line;
  }

  void work() {
    std::unique_lock lock(mutex_);
    const auto may_start = [&] { return !waiting_.empty() && running_ < max_stdio_workers; };
    while (true) {
      ++idle_;
      changed_.wait(lock, [&] { return may_start() || ended_ || (!reading_ && waiting_.size() < max_waiting_lines); });
      --idle_;
      if (!may_start() && ended_) return;
      may_start() ? run_next(lock) : read_next(lock);
    }
  }

  void read_next(std::unique_lock<std::mutex>& lock) {
    reading_ = true;
    lock.unlock();
    std::optional<Line> call = read_call();
    lock.lock();
    reading_ = false;
    ended_ = !call;
    call ? waiting_.push_back(*std::move(call)) : changed_.notify_all();
  }

  /// The session is locked.
  void call_for_help() {
    // Counting the session's own, there is one more thread than may run calls, so one is free to read cancellations.
    if (idle_ == 0 && !ended_ && workers_.size() < max_stdio_workers) workers_.emplace_back([this] { work(); });
    changed_.notify_one();
  }

  void run_next(std::unique_lock<std::mutex>& lock) {
    Line line = std::move(waiting_.front());
    waiting_.pop_front();
    ++running_;
    const bool others_wait = !waiting_.empty() || running_ > 1;
    if (others_wait) call_for_help();
    lock.unlock();
    const std::uint64_t job = others_wait ? 0 : stand_by_.begin();
    reply_to(std::move(line));
    if (!others_wait) stand_by_.end(job);
    lock.lock();
    --running_;
  }

  void reply_to(Line line) {
    std::vector<std::string> replies;
    for (std::size_t index = 0; index < line.stops.size(); ++index) {
      const Message& message = line.payload.messages[index];
      // HTTP has a status for a faulty notification, but JSON-RPC has no reply.
      if (!message.needs_reply() || is_faulty_notification(message) || Subscriptions::is_request(message)) continue;
      RunOptions options = *options_;
      options.stop = line.stops[index].get_token();
      Reply reply = answer(message, *tools_->current(), *caller_, std::move(options), true);
      if (!line.stops[index].stop_requested()) replies.push_back(std::move(reply.text));
    }
    // The client may use an id again as soon as it has the reply.
    line.entries.clear();
    send(line.payload.join_replies(std::move(replies)));
  }

  void send(std::string text) {
    if (text.empty()) return;
    text += '\n';
    // One `fwrite` holds the stream's lock, so replies never interleave.
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
    disconnect();
  }

  void disconnect() {
    disconnected_ = true;
    cancellations_.cancel_all();
    input_.close();
  }

  const ChangingTools* tools_;
  const Caller* caller_;
  const RunOptions* options_;
  LineReader input_{max_line_bytes};
  Context context_;
  Cancellations cancellations_;
  Subscriptions subscriptions_{[this](std::string text) { send(std::move(text)); }};
  /// Nobody reads the replies any more.
  std::atomic<bool> disconnected_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Line> waiting_;
  std::size_t idle_ = 0;
  std::size_t running_ = 0;
  bool reading_ = false;
  bool ended_ = false;
  std::vector<std::jthread> workers_;
  StandBy stand_by_{[this] {
    const std::scoped_lock lock(mutex_);
    call_for_help();
  }};
};

}  // namespace

void serve_stdio(const ChangingTools& tools, const Caller& caller, const RunOptions& options) {
  StdioSession(tools, caller, options).run();
}

}  // namespace querygate::mcp
