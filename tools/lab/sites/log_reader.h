#pragma once

#include <string_view>

#include "tools/lab/sites/site_log.h"

namespace shunt::lab::sites {

// What a use needs beyond the sites. Most of a log is passed over without it.
enum class Detail : uint8_t { Sites, Listings, Order };

// Reads a log, or as much as there is of one that was cut off. Throws std::runtime_error for anything else, with a
// message that follows the file's name: "is not a site log".
SiteLog readSiteLog(std::string_view bytes, Detail detail = Detail::Listings);

}  // namespace shunt::lab::sites
