#include "policy/secret_names.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "value/text.hpp"

namespace querygate {
namespace {

using NameWords = std::vector<std::string>;

/// Words that were run together are parted up to this length.
constexpr std::size_t longest_word = 128;

/// Words in the singular, with a space between them.
class Lexicon {
 public:
  explicit Lexicon(std::string_view words) {
    for (const std::string_view word : split(words, ' ')) words_.insert(word);
  }

  /// A plural and a numbered word, such as `token2`, count too.
  [[nodiscard]] bool has(std::string_view word) const {
    if (words_.contains(word)) return true;
    const std::string_view stem = word.substr(0, word.find_last_not_of("0123456789") + 1);
    return (stem != word && words_.contains(stem)) ||
           (stem.ends_with('s') && words_.contains(stem.substr(0, stem.size() - 1)));
  }
  [[nodiscard]] bool has_any(std::span<const std::string> words) const {
    return std::ranges::any_of(words, [&](const std::string& word) { return has(word); });
  }
  /// For words that were run together, as in `stripeapi`.
  [[nodiscard]] bool has_end_of(std::string_view word) const {
    constexpr std::size_t shortest = 3;
    for (std::size_t size = shortest; size <= std::min(word.size(), longest_word); ++size) {
      if (words_.contains(word.substr(word.size() - size))) return true;
    }
    return false;
  }

 private:
  std::unordered_set<std::string_view> words_;
};

/// A noun that is a secret only after certain words.
struct Compound {
  Lexicon nouns;
  Lexicon qualifiers;
};

struct SecretVocabulary {
  /// These are secrets wherever they stand in a name.
  Lexicon secrets{"password passwd pwd passphrase passcode secret token credential cred jwt otp totp hotp mnemonic"};
  /// These are secrets at the end of a name.
  Lexicon endings{"pin pw cvv cvc salt dsn bearer keypair keystore"};
  std::array<Compound, 9> compounds{{
      {Lexicon("key"),
       Lexicon("api access private priv secret signing signature encryption decryption crypto master license licence "
               "session auth activation reset recovery hmac ssh ssl tls pgp gpg rsa aes shared client consumer app "
               "application protection pass webhook security service deploy stream server admin write")},
      {Lexicon("code"),
       Lexicon("backup recovery scratch verification verify reset auth authorization authentication access mfa 2fa "
               "tfa factor sms login signin security activation invite invitation unlock magic pass pin onetime")},
      {Lexicon("pass"), Lexicon("user smtp db database mail email ftp imap proxy admin login ldap auth hashed")},
      {Lexicon("phrase seed"), Lexicon("seed recovery backup pass wallet mfa 2fa factor")},
      {Lexicon("answer stamp"), Lexicon("security recovery")},
      {Lexicon("verifier"), Lexicon("code pkce")},
      {Lexicon("cookie header"), Lexicon("session auth authorization login")},
      {Lexicon("string"), Lexicon("connection conn")},
      {Lexicon("url uri link"), Lexicon("database db connection magic reset otpauth")},
  }};
  /// How a value is kept, or which of several it is. These leave a name's meaning as it was.
  Lexicon forms{
      "hash hashed digest encrypted enc ciphertext cipher crypt iv value data json xml material text blob raw plain "
      "plaintext pem base64 b64 hex sha md5 bcrypt new old current previous v"};
  /// A name that ends in one of these tells something about a secret, and is not the secret.
  Lexicon descriptions{
      "id uuid at on date time timestamp count type kind name label title description note status state expires expiry "
      "expiration expired ttl lifetime enabled required verified sent length size limit budget usage price cost amount "
      "balance rate supply symbol address standard decimals scope provider method algorithm format version endpoint "
      "source owner by email phone channel attempt policy strength question"};
  /// Beside `tokens` or `keys`, these say what was counted.
  Lexicon counts{
      "input output prompt completion total max min num n count avg average sum cached cache reasoning "
      "thinking context used consumed remaining estimated billed billable read write creation audio image "
      "embedding request response in out"};
  /// The hash of one of these stands for a password or a token, as Rails' `remember_digest` does.
  Lexicon hashed_secrets{"pass remember activation reset auth verification confirmation recovery unlock session"};
  Lexicon questions{"is has can use uses needs requires show allow"};
  Lexicon harmless_keys{
      "meta option setting config attribute property field tag label sort lookup partition foreign primary translation "
      "i18n locale message feature flag issue date time month public publishable idempotency cache row object file s3 "
      "storage routing natural business surrogate alternate group dedupe dedup unique"};
  /// In a table of secrets, a column with such a name holds them.
  Lexicon contents{"key code content payload parent"};
  Lexicon one_time_tables{"verification reset"};
  Lexicon account_tables{"user account member admin login"};
  Lexicon confirmations{"confirmation confirm email phone"};
  Lexicon session_data{"data payload sess"};
};

const SecretVocabulary& vocabulary() {
  static const SecretVocabulary known;
  return known;
}

bool is_word_or_plural(std::string_view word, std::string_view singular) {
  return word.starts_with(singular) && (word.size() == singular.size() || word.substr(singular.size()) == "s");
}

/// Parts a word such as `accesstoken` or `APIKEYHASH`, and leaves `monkey` and `zipcode` whole.
void add_parted(NameWords& words, std::string_view word) {
  constexpr auto nouns = std::to_array<std::string_view>({"token", "secret", "credential", "passwd", "pwd"});
  constexpr auto endings = std::to_array<std::string_view>({"hash", "digest", "value", "key", "code", "string"});
  const SecretVocabulary& known = vocabulary();
  const std::string_view stem = word.substr(0, word.find_last_not_of("0123456789") + 1);
  const std::string_view singular = stem.ends_with('s') ? stem.substr(0, stem.size() - 1) : stem;
  const auto parts_before = [&](std::string_view ending, bool always) {
    if (singular.size() <= ending.size() || !singular.ends_with(ending) || known.secrets.has(word)) return false;
    if (word.size() > longest_word) return false;
    const std::string_view start = word.substr(0, singular.size() - ending.size());
    const auto qualifies = [&](const Compound& each) {
      return each.nouns.has(ending) && each.qualifiers.has_end_of(start);
    };
    if (!always && !known.forms.has(ending) && !known.secrets.has_end_of(start) &&
        std::ranges::none_of(known.compounds, qualifies))
      return false;
    add_parted(words, start);
    words.emplace_back(word.substr(start.size()));
    return true;
  };
  if (std::ranges::any_of(nouns, [&](std::string_view noun) { return parts_before(noun, true); })) return;
  if (std::ranges::any_of(endings, [&](std::string_view ending) { return parts_before(ending, false); })) return;
  if (!stem.empty()) words.emplace_back(word);
}

/// In lower case, without those that are only digits.
NameWords words_in_name(std::string_view name) {
  const auto is_upper = [](char c) { return c != lower(c); };
  const auto is_small = [&](std::size_t i) { return i < name.size() && is_letter(name[i]) && !is_upper(name[i]); };
  NameWords words;
  std::string word;
  for (std::size_t i = 0; i <= name.size(); ++i) {
    const bool is_part = i < name.size() && (is_letter(name[i]) || is_digit(name[i]));
    // The `s` of `OTPs` starts no word.
    const bool ends_acronym = is_small(i + 1) && (name[i + 1] != 's' || is_small(i + 2));
    if (!word.empty() && (!is_part || (is_upper(name[i]) && (is_small(i - 1) || ends_acronym)))) {
      add_parted(words, word);
      word.clear();
    }
    if (is_part) word += lower(name[i]);
  }
  return words;
}

std::span<const std::string> without_forms(std::span<const std::string> words) {
  while (!words.empty() && vocabulary().forms.has(words.back())) words = words.first(words.size() - 1);
  return words;
}

/// Whether the word at `index` names a secret, alone or with the one before it.
bool names_secret_at(std::span<const std::string> words, std::size_t index) {
  const SecretVocabulary& known = vocabulary();
  if (known.secrets.has(words[index]) || contains(words[index], "password")) return true;
  return index > 0 && std::ranges::any_of(known.compounds, [&](const Compound& each) {
           return each.nouns.has(words[index]) && each.qualifiers.has_end_of(words[index - 1]);
         });
}

bool ends_in_secret(std::span<const std::string> words) {
  return names_secret_at(words, words.size() - 1) || vocabulary().endings.has(words.back());
}

/// `input_tokens` and `tokens_used` are counts even where a view or an import has lost their type.
bool is_token_count(std::span<const std::string> words) {
  const Lexicon& counts = vocabulary().counts;
  const auto tokens = std::ranges::find(words, "tokens");
  if (tokens == words.end()) return false;
  return tokens + 1 == words.end() ? tokens != words.begin() && counts.has(*(tokens - 1)) : counts.has(words.back());
}

/// A number is a secret only as a PIN or a code is: it is one, and no amount of them.
bool is_secret_number(std::span<const std::string> words) {
  const bool is_amount = words.back().ends_with('s') || words.back() == "salt" ||
                         std::ranges::count(words, "per") > 0 || vocabulary().counts.has_any(words);
  return !is_amount && ends_in_secret(words);
}

bool ends_in_harmless_key(std::span<const std::string> words) {
  return words.size() > 1 && is_word_or_plural(words.back(), "key") &&
         vocabulary().harmless_keys.has(words[words.size() - 2]);
}

}  // namespace

bool is_secret_name(std::string_view name) {
  const std::string text = '_' + lower(name);
  return contains(text, "password") || text.ends_with("_token") || text.ends_with("_secret") || text.ends_with("_key");
}

bool is_harmless_key(std::string_view name) {
  const NameWords words = words_in_name(name);
  return words.size() == 2 && ends_in_harmless_key(words);
}

void SecretFinder::add_table_name(std::string_view name) {
  const SecretVocabulary& known = vocabulary();
  const NameWords words = words_in_name(name);
  if (words.empty()) return;
  of_secrets_ = of_secrets_ || names_secret_at(words, words.size() - 1) || known.one_time_tables.has(words.back()) ||
                (words.size() == 1 && is_word_or_plural(words[0], "key"));
  of_oauth_ = of_oauth_ || words[0].starts_with("oauth");
  of_sessions_ = of_sessions_ || is_word_or_plural(words.back(), "session");
  of_accounts_ = of_accounts_ || known.account_tables.has(words.back());
}

void SecretFinder::note_column(std::string_view name) {
  has_address_ = has_address_ || same_ignoring_case(name, "city");
  if (!of_sessions_) return;
  const NameWords words = words_in_name(name);
  const bool is_bare = words.size() == 1 || (words.size() == 2 && words[0] == "session");
  has_session_data_ = has_session_data_ || (is_bare && vocabulary().session_data.has(words.back()));
}

/// Whether a name that says little, such as `value`, stands for what the table keeps.
bool SecretFinder::is_tables_secret(std::span<const std::string> words) const {
  const SecretVocabulary& known = vocabulary();
  const auto is_content = [&](const std::string& word) { return known.forms.has(word) || known.contents.has(word); };
  const auto is_of_session = [&](const std::string& word) {
    return word == "session" || word == "id" || word == "sid" || known.session_data.has(word);
  };
  if (of_secrets_ && std::ranges::all_of(words, is_content)) return true;
  if (of_oauth_ && words.size() == 1 && (words[0] == "code" || (of_secrets_ && words[0] == "id"))) return true;
  if (of_accounts_ && words.size() == 2 && known.confirmations.has(words[0]) && words[1] == "code") return true;
  // Where a framework keeps its sessions, a row's id is the cookie.
  return has_session_data_ && std::ranges::all_of(words, is_of_session);
}

Secrecy SecretFinder::judge(std::string_view column, Type type) const {
  if (type == Type::boolean || type == Type::vector || type == Type::time || type == Type::interval ||
      is_calendar(type))
    return Secrecy::none;
  const SecretVocabulary& known = vocabulary();
  const NameWords all = words_in_name(column);
  if (all.empty()) return Secrecy::none;
  if ((!is_numeric(type) || all.back() == "code") && is_tables_secret(all)) return Secrecy::secret;

  const std::span<const std::string> words = without_forms(all);
  if (words.empty() || (words.size() > 1 && known.questions.has(words[0]))) return Secrecy::none;
  // In India a PIN code is a postcode.
  if (words.size() > 1 && words[words.size() - 2] == "pin" && words.back() == "code" && !of_secrets_ &&
      (has_address_ || !of_accounts_))
    return Secrecy::none;
  if (is_numeric(type)) return is_secret_number(words) ? Secrecy::secret : Secrecy::none;
  const bool is_hash = all.back() == "hash" || all.back() == "digest";
  if (is_hash && known.hashed_secrets.has(words.back())) return Secrecy::secret;
  if (known.descriptions.has(words.back()) || (type != Type::json && is_token_count(words))) return Secrecy::none;
  if (ends_in_secret(words)) return Secrecy::secret;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (names_secret_at(words, i)) return Secrecy::secret;
  }
  return is_word_or_plural(words.back(), "key") && !ends_in_harmless_key(words) ? Secrecy::some_key : Secrecy::none;
}

}  // namespace querygate
