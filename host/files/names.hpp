// The files of a run folder; docs/files.md describes them.
#pragma once

namespace ecotope::file_names {

inline constexpr const char* config = "config.json";
inline constexpr const char* checkpoint = "checkpoint.npz";
inline constexpr const char* archive = "archive.npz";
inline constexpr const char* metrics = "metrics.csv";
inline constexpr const char* problem = "problem.json";
inline constexpr const char* summary = "summary.json";
inline constexpr const char* report = "report.html";

}  // namespace ecotope::file_names
