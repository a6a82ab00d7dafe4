#pragma once

#include <curl/curl.h>

#include "value/shared_library.hpp"

namespace querygate {

inline constexpr SharedLibrary libcurl{"libcurl.so.4"};
QG_LOADED(libcurl, curl_easy_cleanup);
QG_LOADED(libcurl, curl_easy_getinfo);
QG_LOADED(libcurl, curl_easy_init);
QG_LOADED(libcurl, curl_easy_setopt);
QG_LOADED(libcurl, curl_easy_strerror);
QG_LOADED(libcurl, curl_free);
QG_LOADED(libcurl, curl_global_init);
QG_LOADED(libcurl, curl_multi_add_handle);
QG_LOADED(libcurl, curl_multi_cleanup);
QG_LOADED(libcurl, curl_multi_info_read);
QG_LOADED(libcurl, curl_multi_init);
QG_LOADED(libcurl, curl_multi_perform);
QG_LOADED(libcurl, curl_multi_poll);
QG_LOADED(libcurl, curl_multi_remove_handle);
QG_LOADED(libcurl, curl_multi_wakeup);
QG_LOADED(libcurl, curl_slist_append);
QG_LOADED(libcurl, curl_slist_free_all);
QG_LOADED(libcurl, curl_url);
QG_LOADED(libcurl, curl_url_cleanup);
QG_LOADED(libcurl, curl_url_get);
QG_LOADED(libcurl, curl_url_set);

}  // namespace querygate
