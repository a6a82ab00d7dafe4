#include "engine/trino/address.hpp"

#include <fmt/core.h>

#include <map>
#include <memory>

#include "engine/url.hpp"
#include "net/libcurl.hpp"
#include "value/closer.hpp"
#include "value/digest.hpp"
#include "value/text.hpp"

namespace querygate::trino {
namespace {

using CurlText = std::unique_ptr<char, Closer<curl_free>>;

std::string url_part(CURLU* url, CURLUPart part) {
  char* text = nullptr;
  curl_url_get(url, part, &text, 0);
  const CurlText owned(text);
  return text ? text : "";
}

}  // namespace

Result<TrinoAddress, std::string> TrinoAddress::parse(const std::string& url) {
  if (std::string missing = libcurl.obstacle(); !missing.empty()) return missing;
  const std::string form = "A Trino URL is trino://user@host:port/catalog/schema.";
  const std::unique_ptr<CURLU, Closer<curl_url_cleanup>> parsed(curl_url());
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), CURLU_NON_SUPPORT_SCHEME) != CURLUE_OK) return form;
  const auto part = [&](CURLUPart which) { return url_part(parsed.get(), which); };

  std::map<std::string, std::string> options;
  const std::string query = part(CURLUPART_QUERY);
  for (const std::string_view option : split(query, '&')) {
    if (option.empty()) continue;
    const std::string_view name = option.substr(0, option.find('='));
    const bool known = (name == "ssl" || name == "ssl-ca" || name == "token") && name.size() + 1 < option.size();
    if (!known || !options.emplace(name, percent_decoded(option.substr(name.size() + 1))).second) {
      return std::string("The options of a Trino URL are ssl, ssl-ca and token, each once and with a value.");
    }
  }

  const std::string path = part(CURLUPART_PATH);
  std::vector<std::string_view> steps = split(path, '/');
  std::erase(steps, "");
  const std::string password = percent_decoded(part(CURLUPART_PASSWORD));
  const std::string& token = options["token"];
  TrinoAddress address{.user = percent_decoded(part(CURLUPART_USER)), .ca_file = options["ssl-ca"]};
  if (steps.size() != 2 || (address.user.empty() && token.empty())) return form;
  // Trino keeps names in lower case.
  address.catalog = lower(percent_decoded(steps[0]));
  address.schema = lower(percent_decoded(steps[1]));

  if (!password.empty() && !token.empty()) return std::string("A Trino URL takes a password or a token, not both.");
  if (!password.empty()) address.authorization = "Basic " + base64(address.user + ':' + password);
  if (!token.empty()) address.authorization = "Bearer " + token;
  const std::string& ssl = options["ssl"];
  const bool needs_tls = !address.authorization.empty() || !address.ca_file.empty();
  if (!ssl.empty() && ssl != "true" && (ssl != "false" || needs_tls)) {
    return std::string("ssl is true or false, and a password, a token or ssl-ca needs it true.");
  }
  const bool tls = needs_tls || ssl == "true";
  std::string port = part(CURLUPART_PORT);
  if (port.empty()) port = tls ? "443" : "8080";
  address.origin = fmt::format("{}://{}:{}", tls ? "https" : "http", part(CURLUPART_HOST), port);
  return address;
}

}  // namespace querygate::trino
