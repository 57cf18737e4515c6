#include "host/config/section.hpp"

#include <fmt/ranges.h>

#include "host/config/values.hpp"

namespace ecotope {

struct Section::Document {
  fs::path source;
  Json given = Json::object();
  Json filled = Json::object();
  std::vector<CopiedInput> inputs;
  std::vector<std::string> texts;

  /// Null where the config is silent.
  const Json& given_at(const std::string& pointer) const {
    static const Json absent;
    const Json::json_pointer path(pointer);
    return given.contains(path) ? given.at(path) : absent;
  }

  Json& filled_at(const std::string& pointer) { return filled[Json::json_pointer(pointer)]; }
};

namespace {

constexpr size_t max_sections = 10000;

size_t find_name(const Section& section, const char* key, const Json& given,
                 const std::vector<std::string>& names) {
  const std::string name = given.is_string() ? given.get<std::string>() : given.dump();
  const auto found = std::ranges::find(names, lower_case(name));
  if (found == names.end()) {
    section.fail(key, fmt::format("\"{}\" is unknown; {}", excerpt(name), suggestion(name, names)));
  }
  return found - names.begin();
}

}  // namespace

Section::Section() : document_(std::make_shared<Document>()) {}

Section::Section(const Config& config) : Section() {
  document_->source = config.source();
  document_->given = Json::parse(config.json());
}

Section Section::child(const std::string& key) const {
  Section section = *this;
  section.pointer_ += "/" + key;
  const Json& given = document_->given_at(section.pointer_);
  if (!given.is_null() && !given.is_object()) {
    section.fail("", "expected an object, {...}, not " + excerpt(given.dump()));
  }
  document_->filled_at(section.pointer_) = Json::object();
  return section;
}

std::vector<Declaration> Section::visit(const std::function<void(Parameters&)>& declare) const {
  Parameters parameters(*this);
  declare(parameters);
  const Json& filled = document_->filled_at(pointer_);
  for (const auto& item : document_->given_at(pointer_).items()) {
    if (filled.contains(item.key())) continue;
    std::vector<std::string> known;
    for (const auto& declared : filled.items()) known.push_back(declared.key());
    fail(excerpt(item.key()), "unknown key; " + suggestion(item.key(), known));
  }
  return parameters.declarations();
}

size_t Section::choose(const std::vector<std::string>& names, const char* fallback) const {
  const Json& given = document_->given_at(pointer_ + "/name");
  if (given.is_null() && fallback == nullptr) {
    fail("name", fmt::format("is missing; expected one of: {}", fmt::join(names, ", ")));
  }
  const size_t index = find_name(*this, "name", given.is_null() ? Json(fallback) : given, names);
  document_->filled_at(pointer_ + "/name") = names[index];
  return index;
}

bool Section::has(const char* key) const {
  return !document_->given_at(pointer_ + "/" + key).is_null();
}

void Section::fill(const char* key, i64 value) const {
  document_->filled_at(pointer_)[key] = value;
}

void Section::fail(const std::string& key, const std::string& message) const {
  std::string path = pointer_;
  std::ranges::replace(path, '/', '.');
  if (!key.empty()) path += "." + key;
  throw InputError(document_->source, path.erase(0, 1) + ": " + message);
}

std::string Section::filled_json() const { return format_json(document_->filled); }

const std::vector<CopiedInput>& Section::inputs() const { return document_->inputs; }

std::string Section::text(Text parameter) const {
  return parameter.index < 0 ? "" : document_->texts[parameter.index];
}

template <class T>
void Parameters::operator()(const char* key, T& value, const char* help, double lowest,
                            double highest) {
  const values::Limits limits{lowest, highest};
  declarations_.push_back({key, values::encode(value).dump(), limits.describe(), help});
  const std::string pointer = section_.pointer_ + "/" + key;
  const Json& given = section_.document_->given_at(pointer);
  try {
    if (!given.is_null()) values::decode(given, value, limits);
  } catch (const std::invalid_argument& error) {
    section_.fail(key, error.what());
  }
  section_.document_->filled_at(pointer) = values::encode(value);
}

#define ECOTOPE_PARAMETER_TYPE(...) \
  template void Parameters::operator()(const char*, __VA_ARGS__&, const char*, double, double);
ECOTOPE_PARAMETER_TYPE(bool)
ECOTOPE_PARAMETER_TYPE(int)
ECOTOPE_PARAMETER_TYPE(i64)
ECOTOPE_PARAMETER_TYPE(u64)
ECOTOPE_PARAMETER_TYPE(float)
ECOTOPE_PARAMETER_TYPE(double)
ECOTOPE_PARAMETER_TYPE(OneOrMany<bool>)
ECOTOPE_PARAMETER_TYPE(OneOrMany<int>)
ECOTOPE_PARAMETER_TYPE(std::string)
ECOTOPE_PARAMETER_TYPE(std::optional<i64>)
ECOTOPE_PARAMETER_TYPE(std::optional<double>)
ECOTOPE_PARAMETER_TYPE(std::vector<int>)
ECOTOPE_PARAMETER_TYPE(std::vector<std::string>)
ECOTOPE_PARAMETER_TYPE(std::vector<Range>)
ECOTOPE_PARAMETER_TYPE(OneOrMany<double>)
ECOTOPE_PARAMETER_TYPE(OneOrMany<Range>)

void Parameters::choice(const char* key, int& index, const char* help, const char* names) {
  const std::vector<std::string> list = split_words(names);
  declarations_.push_back(
      {key, Json(list[index]).dump(), fmt::format("{}", fmt::join(list, ", ")), help});
  const Json& given = section_.document_->given_at(section_.pointer_ + "/" + key);
  if (!given.is_null()) index = static_cast<int>(find_name(section_, key, given, list));
  section_.document_->filled_at(section_.pointer_)[key] = list[index];
}

void Parameters::flags(const char* key, u32& chosen, const char* help, const char* names) {
  const std::vector<std::string> list = split_words(names);
  std::vector<std::string> given;
  for (size_t i = 0; i < list.size(); ++i) {
    if ((chosen >> i & 1) != 0) given.push_back(list[i]);
  }
  (*this)(key, given, help);
  declarations_.back().allowed = fmt::format("{}", fmt::join(list, ", "));
  chosen = 0;
  for (const std::string& name : given) chosen |= 1U << find_name(section_, key, name, list);
}

void Parameters::operator()(const char* key, Text& text, const char* help) {
  std::vector<std::string>& texts = section_.document_->texts;
  text.index = static_cast<int>(texts.size());
  (*this)(key, texts.emplace_back(), help);
}

void Parameters::each(const char* key, const char* help,
                      const std::function<void(Parameters&)>& declare) {
  const std::string pointer = section_.pointer_ + "/" + key;
  const Json& given = section_.document_->given_at(pointer);
  std::vector<Section> entries;
  if (given.is_null() || given == Json::array()) {
    declarations_.push_back({key, "[]", "", help});
    section_.document_->filled_at(pointer) = Json::array();
  } else {
    (*this)(key, entries, help);
  }
  for (const Section& entry : entries) entry.visit(declare);
}

bool Parameters::is_text(const char* key) const {
  return section_.document_->given_at(section_.pointer_ + "/" + key).is_string();
}

bool Parameters::is_number(const char* key) const {
  return section_.document_->given_at(section_.pointer_ + "/" + key).is_number();
}

void Parameters::file(const char* key, FileOrName& source, const char* help, const char* names) {
  const Section::Document& document = *section_.document_;
  const std::vector<std::string> list = split_words(names);
  if (list.empty() && !is_text(key)) section_.fail(key, "needs the path of a file");
  const std::string given =
      is_text(key) ? document.given_at(section_.pointer_ + "/" + key).get<std::string>() : list[0];
  if (std::ranges::count(list, lower_case(given)) > 0) {
    choice(key, source.name, help, names);
    declarations_.back().allowed += ", or a path";
    return;
  }
  std::error_code ignored;
  const fs::path path = document.source.parent_path() / given;
  if (!fs::is_regular_file(path, ignored)) {
    section_.fail(key, fmt::format("there is no file {}{}{}", path.string(),
                                   list.empty() ? "" : ", and the built-in ones are: ",
                                   fmt::join(list, ", ")));
  }
  source.file = static_cast<int>(document.inputs.size());
  InputFile input;
  (*this)(key, input, help);
}

void Parameters::operator()(const char* key, InputFile& file, const char* help) {
  Section::Document& document = *section_.document_;
  std::string name;
  (*this)(key, name, help);
  declarations_.back().default_value = "null";
  Json& filled = document.filled_at(section_.pointer_)[key];
  filled = nullptr;
  if (name.empty()) return;

  file.path = document.source.parent_path() / name;
  std::error_code ignored;
  if (file.in_folder != nullptr && fs::is_directory(file.path, ignored))
    file.path /= file.in_folder;
  if (!fs::is_regular_file(file.path, ignored)) {
    section_.fail(key, "there is no file " + file.path.string());
  }
  std::string copy = (section_.pointer_ + "/" + key).substr(1);
  std::ranges::replace(copy, '/', '.');
  document.inputs.push_back({file.path, fs::path("inputs") / copy += file.path.extension()});
  filled = document.inputs.back().copy.string();
}

void Parameters::operator()(const char* key, Section& section, const char* help) {
  declarations_.push_back({key, "{}", "", help});
  section = section_.child(key);
}

void Parameters::operator()(const char* key, std::vector<Section>& sections, const char* help) {
  declarations_.push_back({key, "[{}]", "", help});
  const std::string pointer = section_.pointer_ + "/" + key;
  const Json& given = section_.document_->given_at(pointer);
  if (!given.is_null() && (!given.is_array() || given.empty() || given.size() > max_sections)) {
    section_.fail(key, fmt::format("expected a list of 1 to {} objects, [{{...}}]", max_sections));
  }
  section_.document_->filled_at(pointer) = Json::array();
  for (size_t i = 0; i < std::max<size_t>(given.size(), 1); ++i) {
    sections.push_back(section_.child(fmt::format("{}/{}", key, i)));
  }
}

}  // namespace ecotope
