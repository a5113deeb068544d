#include "model/device_table.h"

#include "model/text.h"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace clyde {
namespace {

std::vector<std::string> wrappedLines(const std::string& text, std::size_t width)
{
    std::vector<std::string> lines(1);
    for (std::string word : split(text, ' ')) {
        if (!lines.back().empty() && lines.back().size() + 1 + word.size() > width)
            lines.emplace_back();
        for (; word.size() > width; word.erase(0, width))
            lines.insert(lines.end() - 1, word.substr(0, width));
        lines.back() += (lines.back().empty() ? "" : " ") + word;
    }
    return lines;
}

/// A row's cells, with each list written out in full.
std::vector<std::string> flatCells(const DeviceRow& row)
{
    std::vector<std::string> cells = row.cells;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        std::vector<std::string> own;
        for (const DeviceRow& entry : row.entries)
            if (entry.cells[i] == "yes")
                own.push_back(entry.title);
        if (!own.empty())
            cells[i] = join(own, ", ");
    }
    return cells;
}

std::string textRow(const std::string& title, std::size_t titleWidth,
                    std::span<const std::string> cells, std::size_t width)
{
    std::vector<std::vector<std::string>> columns{wrappedLines(title, titleWidth - 2)};
    for (const std::string& cell : cells)
        columns.push_back(wrappedLines(cell, width - 2));
    std::string text;
    for (std::size_t y = 0;
         y < std::ranges::max(columns, {}, &std::vector<std::string>::size).size(); ++y) {
        std::string line;
        for (const auto& column : columns)
            line += fmt::format("{:<{}}", y < column.size() ? column[y] : "",
                                &column == columns.data() ? titleWidth : width);
        text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    }
    return text;
}

std::string markdownRow(const std::string& title, const std::vector<std::string>& cells)
{
    std::string line = "| " + title + " |";
    for (const std::string& cell : cells) {
        line += ' ';
        for (const char c : replaceAll(cell, "\n", " "))
            line += contains("\\`*_[]<>|&~", {&c, 1}) ? std::string{'\\', c} : std::string{c};
        line += " |";
    }
    return line + "\n";
}

void addEntries(DeviceRow& row, const Property& property, std::size_t device, std::size_t devices)
{
    for (const std::string& item : property.items) {
        const auto known = std::ranges::find(row.entries, item, &DeviceRow::title);
        (known != row.entries.end()
             ? *known
             : row.entries.emplace_back(DeviceRow{row.group, item, "", {devices, "no"}}))
            .cells[device] = "yes";
    }
}

} // namespace

bool DeviceRow::differs() const
{
    return std::ranges::adjacent_find(cells, std::not_equal_to()) != cells.end() ||
           std::ranges::any_of(entries, &DeviceRow::differs);
}

DeviceTable tabulate(std::span<const Device> devices, DeviceDetail detail)
{
    DeviceTable table{mapped(devices, &Device::id)};
    for (std::size_t i = 0; i < devices.size(); ++i) {
        for (const Property& property : devices[i].properties) {
            if (detail == DeviceDetail::Summary && !property.isSummary)
                continue;
            const auto known = std::ranges::find(table.rows, property.name, &DeviceRow::name);
            DeviceRow& row = known != table.rows.end()
                                 ? *known
                                 : table.rows.emplace_back(
                                       DeviceRow{detail == DeviceDetail::All ? property.group : "",
                                                 property.title,
                                                 property.name,
                                                 {devices.size(), "unavailable"}});
            row.cells[i] = property.text;
            addEntries(row, property, i, devices.size());
        }
    }
    return table;
}

std::string plainText(const DeviceTable& table, std::size_t width)
{
    constexpr std::size_t narrowest = 26;
    const std::size_t titleWidth =
        width >= 100 && !table.rows.empty() && !table.rows[0].group.empty() ? 32 : 22;
    const std::size_t room = std::max(width, titleWidth + narrowest) - titleWidth;
    const std::size_t columns = std::min(room / narrowest, table.headings.size());
    std::string text;
    for (std::size_t first = 0; first < table.headings.size(); first += columns) {
        const auto add = [&](const std::string& title, const std::vector<std::string>& cells) {
            text +=
                textRow(title, titleWidth,
                        std::span(cells).subspan(first, std::min(columns, cells.size() - first)),
                        room / columns);
        };
        text += first > 0 ? "\n" : "";
        add("Device", table.headings);
        std::string group;
        for (const DeviceRow& row : table.rows) {
            if (std::exchange(group, row.group) != row.group)
                text += fmt::format("\n{}\n{}\n", group, std::string(group.size(), '-'));
            add(row.title, flatCells(row));
        }
    }
    return text;
}

std::string markdownText(const DeviceTable& table)
{
    std::string text = markdownRow("Property", table.headings) +
                       markdownRow("---", {table.headings.size(), "---"});
    std::string group;
    for (const DeviceRow& row : table.rows) {
        if (std::exchange(group, row.group) != row.group)
            text += markdownRow("**" + group + "**", {table.headings.size(), ""});
        text += markdownRow(row.title, flatCells(row));
    }
    return text;
}

} // namespace clyde
