#pragma once

#include <map>
#include <string>
#include <vector>

namespace clyde {

/// Rows of text by key, in a file in the user's cache folder: measurements that would only take
/// time to make again. So a file that is missing, damaged or cannot be written is no error.
class Notebook {
public:
    using Row = std::vector<std::string>;

    explicit Notebook(const std::string& name);

    const std::map<std::string, Row>& rows() const { return rows_; }
    void write(const std::string& key, Row row);
    void clear();

private:
    std::string file_;
    std::map<std::string, Row> rows_;
};

} // namespace clyde
