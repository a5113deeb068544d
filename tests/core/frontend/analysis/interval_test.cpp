#include "frontend/analysis/interval.h"

#include <QTest>
#include <random>

using namespace clyde::frontend;

namespace {

bool holds(const Interval& interval, Integer value)
{
    return interval.mayBe(value) &&
           (interval.isSingle() || (value - interval.low) % interval.stride == 0);
}

Integer exactly(std::string_view op, Integer a, Integer b)
{
    if (op == "min" || op == "max")
        return (a < b) == (op == "min") ? a : b;
    switch (op[0]) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return a / b;
    case '%':
        return a % b;
    case '&':
        return a & b;
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    default:
        return op == "<<" ? a * (Integer{1} << b) : a >> b;
    }
}

} // namespace

class IntervalTest : public QObject {
    Q_OBJECT

private slots:
    /// A wrong interval is a wrong proof, so each is held against all of its members.
    void everyResultLiesInItsInterval()
    {
        std::mt19937 random(1);
        const auto pick = [&] {
            const Integer low = static_cast<int>(random() % 41) - 15;
            const Integer stride = random() % 5 + 1;
            return Interval::between(low, low + stride * (random() % 5), stride);
        };
        int checked = 0;
        for (int turn = 0; turn < 5000; ++turn) {
            const Interval a = pick();
            const Interval b = pick();
            const auto clamped = clampTo(a, b.low, b.high);
            for (Integer x = a.low; x <= a.high; x += std::max<Integer>(a.stride, 1)) {
                QVERIFY(holds(unite(b, a), x) &&
                        holds(widen(b, a, Interval::between(-128, 127)), x));
                QVERIFY(!b.mayBe(x) || (clamped && holds(*clamped, x)));
                for (const char* op :
                     {"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "min", "max"}) {
                    const auto result = apply(op, a, b, 32);
                    for (Integer y = b.low; result && y <= b.high;
                         y += std::max<Integer>(b.stride, 1), ++checked)
                        QVERIFY2(holds(*result, exactly(op, x, y)), op);
                }
            }
        }
        QVERIFY(checked > 100'000);
    }

    void aTileThatStartsBelowTheWidthEndsThere()
    {
        QVERIFY(clampTo(Interval::between(0, 1 << 30, 16), 0, 255).value().high == 240);
    }
};

QTEST_APPLESS_MAIN(IntervalTest)
#include "interval_test.moc"
