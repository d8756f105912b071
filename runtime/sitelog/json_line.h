#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

namespace shunt::sitelog {

// The text as a JSON string. It may be UTF-8 or the class file's modified form; what is neither becomes U+FFFD.
std::string quote(std::string_view text);

// A JSON value, written out.
struct Json {
  // NOLINTBEGIN(google-explicit-constructor)
  template <std::integral Number>
  Json(Number number) : text(std::to_string(number)) {}
  Json(bool truth) : text(truth ? "true" : "false") {}
  Json(std::string_view string) : text(quote(string)) {}
  Json(const std::string& string) : text(quote(string)) {}
  Json(const char* string) : text(quote(string)) {}
  // NOLINTEND(google-explicit-constructor)

  std::string text;

 protected:
  Json() = default;
  // Makes room for one more element, in front of the closing bracket, which it returns.
  char reopen();
};

struct JsonList : Json {
  JsonList() { text = "[]"; }

  JsonList& add(const Json& value);
  bool isEmpty() const { return text == "[]"; }
};

struct JsonObject : Json {
  JsonObject() { text = "{}"; }

  JsonObject& add(const Json& key, const Json& value);
  JsonObject& addIf(bool isPresent, const Json& key, const Json& value) { return isPresent ? add(key, value) : *this; }
  // Takes over the members of another object, which has some.
  JsonObject& addAll(const JsonObject& other);
  bool isEmpty() const { return text == "{}"; }
};

inline JsonObject eventLine(const char* event) {
  return JsonObject().add("event", event);
}

}  // namespace shunt::sitelog
