// Pieces of messages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ecotope {

std::string lower_case(std::string_view text);
/// A user's text, cut short and kept to one line.
std::string excerpt(std::string_view text);
/// `did you mean "x"?` for a near miss, else the list of what is allowed.
std::string suggestion(std::string_view given, const std::vector<std::string>& allowed);
/// Such as "1.5 GB".
std::string format_bytes(double bytes);

}  // namespace ecotope
