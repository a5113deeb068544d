#include "ui/launch/argument_forms.h"

#include "model/text.h"
#include "ui/launch/launch_document.h"
#include "ui/style/widgets.h"

#include <QFileDialog>

namespace clyde::ui {
namespace {

std::vector<ArgumentForm> valueForms(const Type& type)
{
    const std::vector<Leaf> leaves = leavesOf(type);
    if (leaves.size() == 1 && type.isNumeric())
        return {{isFloating(type.scalar) ? "0.5" : "100", "a number"},
                {"gx", "the global size in x; also gy, gz, lx, ly, lz"},
                {"gx * gy / 2", "any expression, also over other arguments"}};
    const std::string ones = join(std::vector<std::string>(leaves.size(), "1"), ", ");
    if (type.isNumeric())
        return {{"(" + ones + ")", "each lane"}, {"0", "the same in all lanes"}};
    return {{"{" +
                 join(mapped(type.fields, [](const auto& field) { return field.name + " = 0"; }),
                      ", ") +
                 "}",
             "each field; those left out are 0"}};
}

std::vector<ArgumentForm> bufferForms(const Parameter& parameter, const std::string& current)
{
    const bool isImage = parameter.kind == Parameter::Kind::Image;
    const std::size_t open = current.find('[');
    const std::size_t close = current.rfind(']');
    std::string size = std::array{"[gx * gy * gz]", "[gx]", "[gy, gx]", "[gz, gy, gx]"}.at(
        parameter.imageDimensions);
    if (open > 0 && close != std::string::npos && open < close && current[0] != '@')
        size = current.substr(open, close - open + 1);
    const bool isWhole = parameter.type.isNumeric() && !isFloating(parameter.type.scalar);
    std::vector<ArgumentForm> forms{
        {"zeros" + size, "all 0"},
        {"fill(1)" + size, "all the same"},
        {"iota" + size, "0, 1, 2, …"},
        {(isWhole ? "random(0, 100)" : "random(0, 1)") + size, "the same on every run"},
        {"formula(i % 2)" + size, "an expression of the index i, or of x, y and z"},
        {"unset" + size, "an output, which the check for unset values follows"},
        {"iota" + size + " read_only", "with access flags; also write_only"}};
    if (isImage)
        forms.push_back({"zeros" + size + " as rgba unorm_int8", "with a format"});
    else
        forms.insert(forms.end(), {{"zeros[gy, gx]", "with rows, to be seen as a picture"},
                                   {"[1, 2, 3, 4]", "these values"}});
    return forms;
}

} // namespace

std::vector<ArgumentForm> formsOf(const Parameter& parameter, const std::string& current)
{
    switch (parameter.kind) {
    case Parameter::Kind::Value:
        return valueForms(parameter.type);
    case Parameter::Kind::Local:
        return {{"local[lx * ly * lz]", "one element for each work-item of a group"},
                {"local[1024 bytes]", "a size in bytes"}};
    case Parameter::Kind::Sampler:
        return {{"sampler(clamp_to_edge, nearest)", "whole pixels"},
                {"sampler(clamp, nearest)", "0 beyond the edge"},
                {"sampler(normalized, repeat, linear)", "from 0 to 1, tiled and blended"}};
    case Parameter::Kind::Unsupported:
        return {};
    default:
        return bufferForms(parameter, current);
    }
}

QString askForDataFile(QWidget& parent, const LaunchDocument& document)
{
    return QFileDialog::getOpenFileName(
        &parent, QObject::tr("Data file"), toQt(document.folder().string()),
        QObject::tr("Data (*.npy *.npz *.csv *.tsv *.png *.jpg *.jpeg *.tif *.tiff *.exr *.bin "
                    "*.raw);;All files (*)"));
}

} // namespace clyde::ui
