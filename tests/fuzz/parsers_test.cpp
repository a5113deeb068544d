#include "parsers.h"

#include <QTest>
#include <random>

using namespace clyde::fuzz;

namespace {

std::string mutated(const std::vector<std::string>& seeds, std::mt19937& random)
{
    const auto below = [&](std::size_t end) { return random() % end; };
    const std::array<std::string, 7> oddities{
        "0", "-", "99999999999999999999", "4294967296", "\xFF\xFF\xFF\x7F", "((", "\n"};
    std::string text = seeds[below(seeds.size())];
    for (std::size_t edits = 1 + below(3); edits > 0; --edits) {
        const std::string& other = seeds[below(seeds.size())];
        const std::array<std::string, 4> pieces{"", std::string(1, static_cast<char>(random())),
                                                oddities.at(below(oddities.size())),
                                                other.substr(below(other.size()), below(12))};
        const std::size_t at = below(text.size() + 1);
        const std::size_t length = below(3);
        text.replace(at, length, pieces.at(below(pieces.size())));
    }
    return text;
}

} // namespace

/// The fuzzers' promises, on the same few thousand inputs each time.
class ParsersTest : public QObject {
    Q_OBJECT

private slots:
    void damagedInputIsReadOrRefused_data()
    {
        QTest::addColumn<int>("index");
        for (int index = 0; index < std::ssize(allParsers()); ++index)
            QTest::newRow(allParsers()[index].name.c_str()) << index;
    }

    void damagedInputIsReadOrRefused()
    {
        QFETCH(int, index);
        const Parser& parser = allParsers()[index];
        std::mt19937 random(index);
        constexpr int turns = 3000;
        int accepted = 0;
        for (int turn = 0; turn < turns; ++turn) {
            const std::string bytes = mutated(parser.seeds, random);
            try {
                accepted += parser.feed(bytes) ? 1 : 0;
            } catch (const std::exception& error) {
                QFAIL((error.what() + (": " + QByteArray::fromStdString(bytes).toPercentEncoding()))
                          .constData());
            }
        }
        QVERIFY(accepted > turns / 50 && accepted < turns);
    }
};

QTEST_GUILESS_MAIN(ParsersTest)
#include "parsers_test.moc"
