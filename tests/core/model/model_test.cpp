#include "model/device.h"
#include "model/encoding.h"
#include "model/launch.h"
#include "model/ndrange.h"
#include "model/profile.h"
#include "model/text.h"

#include <QTest>
#include <cmath>

using namespace clyde;

class ModelTest : public QObject {
    Q_OBJECT

    const KernelLimits limits_{.deviceGroupSize = 1024, .deviceItemSizes = {1024, 1024, 64}};

private slots:
    void aChangeWithinTheNoiseIsNotClear()
    {
        const auto around = [](double median, double noise) {
            Distribution times;
            for (int i = -20; i <= 20; ++i)
                times.add(median + noise * i / 20);
            return times;
        };
        QCOMPARE(around(10, 2).spread(), 2.0);
        QVERIFY(around(10, 0.1).isStable() && !around(10, 2).isStable());
        QVERIFY(Change(around(10, 0.1), around(11, 0.1)).isClear);
        QVERIFY(!Change(around(10, 2), around(11, 0.1)).isClear);
        QVERIFY(!Change(around(10, 0), around(10.1, 0)).isClear);
    }

    void unevenGroupsOfferBothFixes()
    {
        const RangeProblem problem = checkRange({1, {100, 1, 1}, Size3{32, 1, 1}}, limits_).value();
        QCOMPARE(
            problem.message,
            "32 does not divide 100: use 1, 2, 4, 5, 10, 20, 25, 50 or 100, or pad global to 128");
        QCOMPARE(problem.fixes.size(), 2U);
        QVERIFY((problem.fixes[0].local == Size3{25, 1, 1}));
        QVERIFY((problem.fixes[1].global == Size3{128, 1, 1}));
    }

    void everyOfferedFixIsValid()
    {
        int refused = 0;
        for (const std::uint64_t global : {1U, 7U, 100U, 4096U})
            for (const std::uint64_t x : {0U, 1U, 3U, 64U, 2048U})
                for (const std::uint64_t z : {1U, 5U, 128U}) {
                    const auto problem =
                        checkRange({3, {global, 6, global}, Size3{x, 2, z}}, limits_);
                    if (!problem)
                        continue;
                    ++refused;
                    QVERIFY(!problem->fixes.empty());
                    for (const NDRange& fix : problem->fixes)
                        QVERIFY2(!checkRange(fix, limits_), problem->message.c_str());
                }
        QVERIFY(refused > 40);
    }

    void kernelLimitsAreNamed()
    {
        KernelLimits limits = limits_;
        limits.kernelGroupSize = 256;
        QVERIFY(contains(checkRange({1, {512, 1, 1}, Size3{512, 1, 1}}, limits).value().message,
                         "256 work-items that this kernel"));
        QVERIFY(checkRange({2, {1ULL << 40U, 1ULL << 40U, 1}}, limits));
    }

    void defaultDeviceIsTheLargestGpuAndNeverASimulator()
    {
        DeviceList list{{{0, 0, "Simulator", "Oclgrind", "custom", {.isSimulator = true}, 900},
                         {1, 0, "EPYC", "PoCL", "cpu", {}, 500},
                         {2, 0, "Small 3060", "CUDA", "gpu", {}, 10},
                         {2, 1, "Large", "CUDA", "gpu", {}, 80}}};
        QCOMPARE(chooseDevice(list, "").id(), "2:1");
        QCOMPARE(chooseDevice(list, "cpu").id(), "1:0");
        QCOMPARE(chooseDevice(list, "2:0").id(), "2:0");
        QCOMPARE(chooseDevice(list, "3060").id(), "2:0");
        QCOMPARE(chooseDevice(list, "oclg").id(), "0:0");
        QVERIFY_THROWS_EXCEPTION(Refusal, chooseDevice(list, "2:2"));
        list.devices.resize(2);
        QCOMPARE(chooseDevice(list, "").id(), "1:0");
        list.devices.resize(1);
        QVERIFY_THROWS_EXCEPTION(Refusal, chooseDevice(list, ""));
    }

    void everyHalfSurvivesARoundTrip()
    {
        for (unsigned bits = 0; bits <= 0xFFFF; ++bits) {
            Half half;
            half.bits = static_cast<std::uint16_t>(bits);
            if (!std::isnan(static_cast<float>(half)))
                QCOMPARE(Half(static_cast<float>(half)).bits, bits);
        }
        QCOMPARE(static_cast<float>(Half(2049.0)), 2048.0F);
        QCOMPARE(static_cast<float>(Half(2051.0)), 2052.0F);
    }

    void textKeepsItsEncoding()
    {
        const std::string text = "// größe\r\n";
        for (const Encoding encoding :
             {Encoding::Utf8, Encoding::Utf8WithMark, Encoding::Utf16Little, Encoding::Utf16Big,
              Encoding::Latin1}) {
            const DecodedText decoded = decodeText(encodeText(text, encoding).value()).value();
            QCOMPARE(decoded.utf8, text);
            QCOMPARE(decoded.encoding, encoding);
        }
        QCOMPARE(decodeText(encodeText("𝜋", Encoding::Utf16Big).value()).value().utf8, "𝜋");
        QVERIFY(!encodeText("π", Encoding::Latin1));
        QVERIFY(!decodeText(std::string("\177ELF\2\1\0\0\0x", 10)));
    }

    void sizesSplitAtCommasOrCrosses()
    {
        QCOMPARE(join(splitSizes("64x32"), "|"), "64|32");
        QCOMPARE(join(splitSizes("0x40"), "|"), "0x40");
        QCOMPARE(join(splitSizes("max(n, 2), gx"), "|"), "max(n, 2)|gx");
    }
};

QTEST_APPLESS_MAIN(ModelTest)
#include "model_test.moc"
