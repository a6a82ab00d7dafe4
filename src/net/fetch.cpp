#include "net/fetch.hpp"

#include <fmt/core.h>

#include <memory>

#include "net/certificates.hpp"
#include "net/libcurl.hpp"
#include "value/closer.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

struct Download {
  std::string body;
  std::size_t most = 0;
};

std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t count, void* target) {
  auto* download = static_cast<Download*>(target);
  if (count > download->most - download->body.size()) return 0;
  download->body.append(bytes, count);
  return count;
}

/// Like `curl_easy_perform`, but a stop ends it at once.
CURLcode perform(CURL* transfer, const std::stop_token& stop) {
  // It keeps the thread's connections open between requests.
  thread_local const std::unique_ptr<CURLM, Closer<curl_multi_cleanup>> multi(curl_multi_init());
  if (curl_multi_add_handle(multi.get(), transfer) != CURLM_OK) return CURLE_FAILED_INIT;
  const std::stop_callback wake(stop, [waiting = multi.get()] { curl_multi_wakeup(waiting); });
  int running = 1;
  while (!stop.stop_requested() && curl_multi_perform(multi.get(), &running) == CURLM_OK && running > 0) {
    curl_multi_poll(multi.get(), nullptr, 0, 1000, nullptr);
  }
  const CURLMsg* ended = curl_multi_info_read(multi.get(), &running);
  const CURLcode outcome = ended ? ended->data.result : CURLE_ABORTED_BY_CALLBACK;
  curl_multi_remove_handle(multi.get(), transfer);
  return outcome;
}

}  // namespace

Result<Fetched, std::string> fetch(const Fetch& request) {
  if (std::string missing = libcurl.obstacle(); !missing.empty()) return missing;
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  std::unique_ptr<curl_slist, Closer<curl_slist_free_all>> headers(curl_slist_append(nullptr, "Expect:"));
  const std::unique_ptr<CURL, Closer<curl_easy_cleanup>> owned(curl_easy_init());
  CURL* transfer = owned.get();
  if (started != CURLE_OK || !transfer || !headers) return std::string("libcurl could not start.");
  for (const std::string& line : request.headers) {
    if (line.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos)
      return std::string("a header holds a line break.");
    if (!curl_slist_append(headers.get(), line.c_str())) throw std::bad_alloc();
  }
  Download download{.most = request.max_bytes};
  curl_easy_setopt(transfer, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(transfer, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(transfer, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  curl_easy_setopt(transfer, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(transfer, CURLOPT_USERAGENT, "querygate/" QUERYGATE_VERSION);
  curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(transfer, CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout.count()));
  curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, &receive);
  curl_easy_setopt(transfer, CURLOPT_WRITEDATA, &download);
  if (request.direct) curl_easy_setopt(transfer, CURLOPT_PROXY, "");
  const std::string& authorities = request.ca_file.empty() ? system_certificates() : request.ca_file;
  if (authorities.empty() && lower(request.url).starts_with("https:")) return std::string(no_certificates);
  if (!authorities.empty()) {
    curl_easy_setopt(transfer, CURLOPT_CAINFO, authorities.c_str());
    curl_easy_setopt(transfer, CURLOPT_CAPATH, nullptr);
  }
  if (request.method == "POST") {
    curl_easy_setopt(transfer, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    curl_easy_setopt(transfer, CURLOPT_POSTFIELDS, request.body.data());
  }

  const CURLcode outcome = perform(transfer, request.stop);
  if (outcome == CURLE_WRITE_ERROR) return fmt::format("the reply is larger than {} bytes.", request.max_bytes);
  if (outcome != CURLE_OK) return fmt::format("{}.", curl_easy_strerror(outcome));
  Fetched fetched{.body = std::move(download.body)};
  curl_off_t seconds = 0;
  curl_easy_getinfo(transfer, CURLINFO_RESPONSE_CODE, &fetched.status);
  curl_easy_getinfo(transfer, CURLINFO_RETRY_AFTER, &seconds);
  fetched.retry_after = std::chrono::seconds(std::min<curl_off_t>(seconds, 86'400));
  return fetched;
}

}  // namespace querygate
