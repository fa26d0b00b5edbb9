// opsem_reference FOLDER: writes the reference pages, from the declarations.
#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "opsem/frameworks/catalog.hpp"

#include "topics.hpp"

namespace opsem::reference {
namespace {

using detail::concat;

constexpr std::string_view notice =
    "<!-- Written by tools/reference from the declarations. Change those, not this page. -->\n";

struct Entry {
  std::string name;
  std::string framework;
  Explanation explanation;
  bool shares;
};

std::string keyword_of(std::string_view name) {
  std::string keyword;
  for (const char letter : name.substr(name.rfind('.') + 1)) {
    if (letter != '_') keyword += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return keyword;
}

/// Null if no topic takes the operator.
const Topic* topic_of(const std::string& name) {
  for (const std::string& word : {name, keyword_of(name)}) {
    for (const Topic& topic : topics) {
      if (detail::is_one_of(word, topic.names)) return &topic;
    }
  }
  return nullptr;
}

bool is_structural(const Topic* topic) {
  const auto holds = [&](const Page& page) { return page.is_structural && page.file == topic->page; };
  return topic != nullptr && std::any_of(std::begin(pages), std::end(pages), holds);
}

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    if (std::string_view("|*<_[").find(letter) != std::string_view::npos) safe += '\\';
    safe += letter;
  }
  return safe;
}

/// Collects the rules that a page names, so that it defines each once.
class Glossary {
 public:
  std::string line(const Statement& statement) {
    std::string text = escaped(statement.text);
    if (!statement.rule.empty()) {
      rules_[statement.rule] = statement.text.substr(statement.rule.size() + 2);
      text = concat('`', statement.rule, '`');
    }
    const std::string aspect =
        statement.aspect == rules::Rule::aspect ? "" : escaped(statement.aspect) + ": ";
    return concat(aspect, text, statement.when.empty() ? "" : concat(" (", escaped(statement.when), ')'));
  }

  std::string table() const {
    std::string text = "\n## Rules\n\n| Rule | Computes |\n|---|---|\n";
    for (const auto& [name, summary] : rules_) text += concat("| `", name, "` | ", escaped(summary), " |\n");
    return text;
  }

 private:
  std::map<std::string, std::string> rules_;
};

std::string evidence_of(const Explanation& explanation) {
  std::vector<std::string_view> recorded;
  std::string text;
  for (const auto& [evidence, release, source] : explanation.releases) {
    if (evidence == Evidence::recorded) recorded.push_back(release);
    if (evidence == Evidence::read) detail::append_item(text, "read in ", escaped(source));
  }
  if (recorded.empty()) return text;
  const auto [oldest, newest] = std::minmax_element(recorded.begin(), recorded.end(), [](auto a, auto b) {
    return detail::parse_version(a) < detail::parse_version(b);
  });
  const std::string span = recorded.size() > 2
                               ? concat(recorded.size(), " releases, ", *oldest, " to ", *newest)
                           : recorded.size() == 2 ? concat(*oldest, " and ", *newest)
                                                  : concat(*newest);
  detail::append_item(text, "recorded", span.empty() ? "" : ": ", span);
  return text;
}

class Reference {
 public:
  Reference() {
    for (const std::string& name : operator_names()) {
      const Entry& entry = entries_.emplace_back(
          Entry{name, name.substr(0, name.find('.')), explain(name).value(), !is_structural(topic_of(name))});
      if (!entry.shares) continue;
      ++operators_[entry.framework];
      std::set<std::string> own;
      for (const Statement& statement : all_of(entry)) own.insert(key_of(entry, statement));
      for (const std::string& key : own) ++uses_[key];
    }
  }

  /// An operator that no topic takes, if there is one.
  std::string stray() const {
    for (const Entry& entry : entries_) {
      if (topic_of(entry.name) == nullptr) return entry.name;
    }
    return {};
  }

  std::string page(const Page& page) const {
    Glossary glossary;
    std::string text = concat(
        notice, "# ", page.title, "\n\n[How to read these tables](README.md).",
        page.is_structural ? "" : " A row leaves out [what its framework's operators share](frameworks.md).",
        '\n');
    for (const Topic& topic : topics) {
      if (topic.page != page.file) continue;
      text += concat("\n## ", topic.title,
                     "\n\n| Operator | By default | At other releases, backends and attributes | Evidence "
                     "|\n|---|---|---|---|\n");
      for (const Entry& entry : entries_) {
        if (topic_of(entry.name) == &topic) text += row(entry, glossary);
      }
    }
    return text + glossary.table();
  }

  std::string frameworks() const {
    Glossary glossary;
    std::string text = concat(notice,
                              "# What a framework's elementwise operators share\n\nEach line holds for three "
                              "quarters of them or more. "
                              "`tools/opsem explain OP` has all of one operator.\n");
    std::set<std::string> written;
    for (const Entry& entry : entries_) {
      for (const Statement& statement : all_of(entry)) {
        if (!is_shared(entry, statement) || !written.insert(key_of(entry, statement)).second) continue;
        if (written.insert(entry.framework).second) text += concat("\n## ", entry.framework, "\n\n");
        text += concat("- ", glossary.line(statement), '\n');
      }
    }
    return text + glossary.table();
  }

 private:
  static Statements all_of(const Entry& entry) {
    Statements all = entry.explanation.rules;
    all.insert(all.end(), entry.explanation.elsewhere.begin(), entry.explanation.elsewhere.end());
    return all;
  }

  static std::string key_of(const Entry& entry, const Statement& statement) {
    return concat(entry.framework, '\n', statement.aspect, '\n', statement.text, '\n', statement.when);
  }

  bool is_shared(const Entry& entry, const Statement& statement) const {
    if (!entry.shares) return false;
    const int count = operators_.at(entry.framework);
    return count > 4 && 4 * uses_.at(key_of(entry, statement)) >= 3 * count;
  }

  std::string row(const Entry& entry, Glossary& glossary) const {
    std::string name = concat('`', entry.name, "`<br>(", escaped(entry.explanation.inputs), ')');
    for (const Statement& attribute : entry.explanation.attributes) {
      if (attribute.aspect != "opset") name += "<br>" + glossary.line(attribute);
    }
    const auto cell = [&](const Statements& statements) {
      std::string text;
      for (const Statement& statement : statements) {
        if (!is_shared(entry, statement))
          text += concat(text.empty() ? "" : "<br>", glossary.line(statement));
      }
      return text;
    };
    const std::string usual = cell(entry.explanation.rules);
    return concat("| ", name, " | ", usual, " | ", cell(entry.explanation.elsewhere), " | ",
                  evidence_of(entry.explanation), " |\n");
  }

  std::vector<Entry> entries_;
  std::map<std::string, int> operators_;
  std::map<std::string, int> uses_;
};

std::string index() {
  std::string text = concat(notice, "# Operator reference\n\n| Page | Operators |\n|---|---|\n");
  for (const Page& page : pages) {
    std::string titles;
    for (const Topic& topic : topics) {
      if (topic.page == page.file) titles += concat(titles.empty() ? "" : "; ", topic.title);
    }
    text += concat("| [", page.title, "](", page.file, ".md) | ", titles, " |\n");
  }
  return text +
         "\nThe default is the newest release and opset, on the reference backend. A line holds where its "
         "brackets say; where\n"
         "two lines answer one question, the later wins. A name in code type is a rule, which the page "
         "defines at its end.\n"
         "`recorded` means that the tests replay results of those releases.\n\n"
         "The pages on [elementwise](../elementwise.md), [quantized](../quantized.md) and\n"
         "[structural](../structural/README.md) operators have the short version.\n";
}

int write_pages(const std::filesystem::path& folder) {
  const Reference reference;
  if (const std::string name = reference.stray(); !name.empty()) {
    std::cerr << "opsem_reference: no topic in tools/reference/topics.hpp takes " << name << '\n';
    return 1;
  }
  std::map<std::string, std::string> files = {{"README", index()}, {"frameworks", reference.frameworks()}};
  for (const Page& page : pages) files[std::string(page.file)] = reference.page(page);
  for (const auto& [name, text] : files) {
    const std::filesystem::path path = folder / (name + ".md");
    if (std::ofstream file(path); !(file << text << std::flush)) {
      std::cerr << "opsem_reference: cannot write " << path << '\n';
      return 1;
    }
  }
  return 0;
}

}  // namespace
}  // namespace opsem::reference

int main(int count, char** arguments) {
  if (count == 2) return opsem::reference::write_pages(arguments[1]);
  std::cerr << "usage: opsem_reference FOLDER\n";
  return 2;
}
