#pragma once

#include <string>

namespace querygate {

/// The file of the authorities that this system trusts. Empty if there is none. Each distribution has its own place for
/// it, and a library knows only that of the one that it was built on.
const std::string& system_certificates();

inline constexpr const char* no_certificates =
    "This system has no certificates to check the server's with. Install ca-certificates, or set SSL_CERT_FILE.";

}  // namespace querygate
