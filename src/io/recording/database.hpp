// The little of SQLite that recordings need, with its errors turned into ours.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace stiction::sql {

/// `salvage` reads a file that is cut short too.
enum class Access { read, salvage, write };

class Database {
 public:
  /// The file must exist. Messages call it `name`.
  Database(const std::filesystem::path& file, std::string name, Access access);

  void execute(const char* statements);
  /// Returns false, and leaves the transaction open, if readers hold the file for that long.
  [[nodiscard]] bool commit(int patience_milliseconds);
  /// Whether some connection, in any process, is inside a write transaction.
  [[nodiscard]] bool is_being_written();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[noreturn]] void refuse_as_damaged(std::string_view reason) const;

 private:
  friend class Statement;
  void check(int code) const;

  std::string name_;
  Access access_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

class Statement {
 public:
  Statement(Database& database, const char* text);

  /// Starts again with these parameters. Text and blobs must outlive the statement's use.
  template <class... Values>
  Statement& with(const Values&... values) {
    reset();
    [[maybe_unused]] int index = 0;
    (bind(++index, values), ...);
    return *this;
  }

  /// Moves to the next row, if there is one. The file is locked until the last row is passed.
  bool next();

  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] double real(int column) const;
  [[nodiscard]] std::string text(int column) const;
  /// Valid until the next row.
  [[nodiscard]] std::span<const std::byte> blob(int column) const;

 private:
  void reset();
  void bind(int index, std::int64_t value);
  void bind(int index, double value);
  void bind(int index, std::string_view value);
  void bind(int index, std::span<const std::byte> value);

  Database* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

}  // namespace stiction::sql
