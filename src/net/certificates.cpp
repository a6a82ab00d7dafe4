#include "net/certificates.hpp"

#include <unistd.h>

#include <cstdlib>

namespace querygate {

const std::string& system_certificates() {
  static const std::string found = [] {
    if (const char* named = std::getenv("SSL_CERT_FILE"); named && *named != 0) return named;
    for (const char* file : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                             "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
      if (access(file, R_OK) == 0) return file;
    }
    return "";
  }();
  return found;
}

}  // namespace querygate
