#include "data/arguments/buffer_spec.h"
#include "data/compare/compare.h"
#include "data/compare/series.h"
#include "data/files/csv.h"
#include "data/launches/launch_file.h"
#include "model/text.h"

#include <QTemporaryDir>
#include <QTest>

using namespace clyde;

namespace {

Array arrayOf(const std::string& spec, const Type& element)
{
    const Scope scope = [](const std::string& name) -> Number {
        if (name != "n")
            throw Refusal("no " + name);
        return std::uint64_t{4};
    };
    return makeArray(
        parseBufferSpec(spec, {.name = "x", .element = element, .sizeLimit = 1U << 30U}, scope));
}

/// The shape and the values, or the refusal.
QString outcomeOf(const QString& spec, const Type& element)
{
    try {
        const Array array = arrayOf(spec.toStdString(), element);
        std::string text = shapeText(array.shape) + ":";
        for (std::uint64_t i = 0; i < array.count(); ++i)
            text += " " + valueText(array.at(i), array.element);
        return QString::fromStdString(text);
    } catch (const Refusal& refusal) {
        return QString("refused: ") + refusal.what();
    }
}

void compareOutcome(const QString& actual, const QString& expected)
{
    if (expected.startsWith("refused: "))
        QVERIFY2(actual.startsWith("refused: ") && actual.contains(expected.mid(9)),
                 qPrintable(actual));
    else
        QCOMPARE(actual, expected);
}

Type typeNamed(const QString& name)
{
    for (const ScalarInfo& info : allScalars())
        for (const unsigned lanes : {1U, 2U, 3U})
            if (Type::of(info.scalar, lanes).name == name.toStdString())
                return Type::of(info.scalar, lanes);
    return {Type::Kind::Struct,
            {},
            1,
            16,
            "body",
            {{"mass", 0, Type::of(Scalar::Float)}, {"id", 8, Type::of(Scalar::ULong)}}};
}

void addColumns()
{
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("type");
    QTest::addColumn<QString>("expected");
}

void addRow(const QString& text, const char* type, const char* expected)
{
    QTest::newRow(qPrintable(text + " as " + type)) << text << type << expected;
}

} // namespace

class DataTest : public QObject {
    Q_OBJECT

private slots:
    void specs_data()
    {
        addColumns();
        addRow("zeros[n / 2, 1 << 1]", "int", "2 x 2: 0 0 0 0");
        addRow("iota[2]", "float3", "2: (0, 1, 2) (3, 4, 5)");
        addRow("fill(1 / 4)[1]", "float", "1: 0.25");
        addRow("fill((1, 2))[1]", "int2", "1: (1, 2)");
        addRow("[1, 2, 3, 4,]", "int2", "2: (1, 2) (3, 4)");
        addRow("[[1, 2], [3, 4]]", "int2", "2: (1, 2) (3, 4)");
        addRow("[[1, 2], [3, 4]]", "int", "2 x 2: 1 2 3 4");
        addRow("[0x2A, -1.5e3, n * 2, 7u, 1.0f]", "long", "5: 42 -1500 8 7 1");
        addRow("[{id = 18446744073709551615}, {1.5, 7}]", "body",
               "2: {mass = 0, id = 18446744073709551615} {mass = 1.5, id = 7}");
        addRow("[-0.0, nan, -inf, 65504]", "half", "4: -0 nan -inf 65504");
        addRow("random(5, 6)[2]", "uchar", "2: 5 5");
        addRow("[256]", "uchar", "refused: 256 does not fit a uchar (0 to 255)");
        addRow("[-1]", "uint", "refused: -1 does not fit");
        addRow("[1.5]", "int", "refused: not a whole number");
        addRow("[1e39]", "float", "refused: does not fit a float");
        addRow("[18446744073709551616]", "ulong", "refused: does not fit");
        addRow("[1, 2, 3]", "int2", "refused: not a multiple of the 2");
        addRow("[{mas = 1}]", "body", "refused: Did you mean `mass`?");
        addRow("zero[4]", "int", "refused: Did you mean `zeros`?");
        addRow("zeros[1 << 40, 1 << 40]", "int", "refused: overflows");
        addRow("zeros[4294967296 * 4294967296]", "int", "refused: overflows");
        addRow("zeros[1 << 30]", "int", "refused: the device's largest buffer is 1 GiB");
        addRow("zeros[n - 5]", "int", "refused: not negative");
        addRow("zeros[n / 0]", "int", "refused: divides by zero");
        addRow("random(1, 1)[2]", "float", "refused: leaves out its high end");
        addRow("random(0, 257)[2]", "uchar", "refused: beyond the range");
    }

    void specs()
    {
        QFETCH(QString, text);
        QFETCH(QString, type);
        QFETCH(QString, expected);
        compareOutcome(outcomeOf(text, typeNamed(type)), expected);
    }

    /// Stored expectations depend on these never changing. They are SplitMix64's first two outputs
    /// for the seed 0, as its authors publish them.
    void randomIsTheSameForEver()
    {
        QCOMPARE(outcomeOf("random(0, 4294967296, 0)[2]", Type::of(Scalar::UInt)),
                 QString("2: %1 %2").arg(0xE220A839U).arg(0x6E789E6AU));
        const Series halves(
            std::make_shared<Array>(arrayOf("random(0, 1)[100000]", Type::of(Scalar::Half))));
        const Summary summary = summarise(halves, {});
        QVERIFY(summary.minimum >= 0 && summary.maximum < 1 && std::abs(summary.mean - 0.5) < 0.01);
    }

    void csv_data()
    {
        addColumns();
        const char* clean = "2 x 2: 1.5 -2 1234.5 4";
        for (const char* text :
             {"1.5,-2\n1234.5,4", "a;b\r\n1,5;-2\r\n1.234,5;4\r\n",
              "\uFEFFa\tb\r1,5\t\u22122\r1 234,5\t4",
              "Prices, 2024\n\n\"a\",\"b\",\n\"1.5\", -2,\n,,\n\"1,234.5\",4,\n\n",
              "sep=|\n1.5|-2\n1234.5|4", "# a b\n  1.5  -2\n1234.5   4\n",
              ",a,b\n0,1.5,-2\n1,1234.5,4\n", "a,b\n\"1,5\",-2\n\"1234,5\",4"})
            addRow(text, "float", clean);
        addRow("price\n1,5\n2,25", "float", "2: 1.5 2.25");
        addRow("1,5\n2\n", "float", "2: 1.5 2");
        addRow("1,2,3\n", "float", "3: 1 2 3");
        addRow("1,5\n2,7", "int", "2 x 2: 1 5 2 7");
        addRow("1,5\n2,7", "float", "refused: line 1, is ambiguous");
        addRow("1,5\n2,7@decimal=comma", "float", "2: 1.5 2.7");
        addRow("a;b\n1.234;2", "float", "refused: `1.234` either groups thousands");
        addRow("a;b\n1.5;2,5", "float", "refused: a decimal point in line 2");
        addRow("name,Price\n\"x, y\",2.5\nz,3@price", "float", "2: 2.5 3");
        addRow("name,price\nx,2.5@prize", "float", "refused: Did you mean `price`?");
        addRow("name,price\nx,2.5", "float",
               "refused: line 2, column 1 (`name`): `x` is not a number");
        addRow("name,price\nx,2\nTotal,2@price", "float", "refused: row of totals");
        addRow("a,b\n1,\n3,4", "float", "refused: line 2, column 2 (`b`): the value is missing");
        addRow("a\nN/A\n3", "float", "refused: line 2");
        addRow("a\n1\n\n300", "uchar", "refused: line 4, column 1 (`a`): 300 does not fit");
        addRow("id,note,mass\n18446744073709551615,x,1.5", "body",
               "1: {mass = 1.5, id = 18446744073709551615}");
    }

    void csv()
    {
        QFETCH(QString, text);
        QFETCH(QString, type);
        QFETCH(QString, expected);
        const QTemporaryDir folder;
        QFile file(folder.filePath("data.csv"));
        QVERIFY(file.open(QFile::WriteOnly));
        file.write(text.section('@', 0, 0).toUtf8());
        file.close();
        const QString selector = text.contains('@') ? ":" + text.section('@', 1) : "";
        compareOutcome(outcomeOf("@" + file.fileName() + selector, typeNamed(type)), expected);
    }

    void namesStayTextInASpreadsheet()
    {
        QCOMPARE(spreadsheetText("=cmd(\"a\")"), "\"'=cmd(\"\"a\"\")\"");
        QCOMPARE(spreadsheetText("true"), "'true");
        QCOMPARE(spreadsheetText("pos.x"), "pos.x");
    }

    void comparisonGivesCountFirstAndWorst()
    {
        const Type type = Type::of(Scalar::Float);
        const Array actual = arrayOf("[1, 2.5, nan, 9, 1.0000001]", type);
        const Array expected = arrayOf("[1, 2, nan, 4, 1]", type);
        const Finding finding = compareArrays("x", actual, expected, {}).value();
        QCOMPARE(finding.message,
                 "x differs in 3 of 5 elements; first: x[1] = 2.5, but expected "
                 "2; worst: x[3] = 9, but expected 4 (off by 5, or 9,437,184 ULPs)");
        QCOMPARE(compareArrays("x", actual, expected, {.ulps = 1}).value().count, 2U);
        QCOMPARE(compareArrays("x", actual, expected, {.absolute = 0.5}).value().count, 1U);
        QVERIFY(!compareArrays("x", actual, expected, {.relative = 1.25}));
        QVERIFY(
            compareArrays("x", arrayOf("[nan]", type), arrayOf("[1]", type), {.absolute = 1e9}));
    }

    void summariesCountWhatIsNotFinite()
    {
        const Series series(
            std::make_shared<Array>(arrayOf("[1, nan, 4, inf, 1]", Type::of(Scalar::Float))));
        const Summary summary = summarise(series, {});
        QVERIFY(summary.minimum == 1 && summary.maximum == 4 && summary.mean == 2 &&
                summary.nans == 1 && summary.infinities == 1);
        QVERIFY((histogram(series, {}, 1, 4, 3) == std::vector<std::uint64_t>{2, 0, 1}));
        QCOMPARE(envelope(series, 0, 0, 5, 1).size(), 2U);
    }

    void aLaunchFileIsSavedAsItWasRead()
    {
        const std::string path = CLYDE_SOURCE_DIR "/tests/formats/launch_format_1.toml";
        QFile file(path.c_str());
        QVERIFY(file.open(QFile::ReadOnly));
        const LoadedLaunch loaded = readLaunchFile(path);
        QCOMPARE(loaded.warnings.size(), 3U);
        QCOMPARE(QString::fromStdString(launchFileText(loaded.launch, path)),
                 QString(file.readAll()));
    }
};

QTEST_APPLESS_MAIN(DataTest)
#include "data_test.moc"
