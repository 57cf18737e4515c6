// Small helpers for reading text and writing messages.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ecotope {

/// The whole text as one number, in no locale.
std::optional<double> parse_number(std::string_view text);
/// At LF, CRLF or CR.
std::vector<std::string_view> split_lines(std::string_view text);
std::vector<std::string> split_words(const std::string& text);
std::string lower_case(std::string_view text);
/// In lower case, without spaces or punctuation.
std::string plain_name(std::string_view name);
/// A user's text, cut short and kept to one line.
std::string excerpt(std::string_view text);
/// `did you mean "x"?` for a near miss, else the list of what is allowed.
std::string suggestion(std::string_view given, const std::vector<std::string>& allowed);
/// Such as "1.5 GB".
std::string format_bytes(double bytes);

}  // namespace ecotope
