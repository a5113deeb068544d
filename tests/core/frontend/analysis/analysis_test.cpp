#include "frontend/analysis/barriers.h"
#include "frontend/analysis/group_likeness.h"
#include "frontend/analysis/linear_form.h"
#include "frontend/analysis/points_to.h"
#include "frontend/analysis/proofs.h"
#include "frontend/clang/parse.h"
#include "model/text.h"

#include <QTest>

using namespace clyde;
using namespace clyde::frontend;

namespace {

/// A kernel with this body, in a launch of 64 x 4 work-items in groups of 8 x 2, with n = 60.
struct Analysed {
    explicit Analysed(const QString& body)
        : program(parse("global int* pick(global int* p, global int* q) { return q; }\n"
                        "int twice(int v) { return 2 * v; }\n"
                        "kernel void k(global int* a, global int* b, int n) { local int t[64];"
                        "int x = get_global_id(0), y = get_global_id(1), l = get_local_id(0);" +
                            body.toStdString() + "}",
                        {})),
          kernel(program->kernelNamed("k"))
    {
        if (program->hasErrors)
            qFatal("%s", program->diagnostics.at(0).message.c_str());
        forEachNode(*kernel->body, [this](const Node& node) {
            if (node.isWrite() && !accessesOf(node).empty())
                stores.push_back(accessesOf(node)[0]);
        });
    }

    std::unique_ptr<Program> program;
    const Function* kernel;
    std::vector<Access> stores;
    /// `a` has 256 elements, and `b` 60.
    protocol::StepFacts step{
        "k", {.dimensions = 2, .global = {64, 4, 1}, .local = Size3{8, 2, 1}}, 16, {1024, 240, 60}};
};

void addRows(bool answer, std::initializer_list<const char*> bodies)
{
    if (answer) {
        QTest::addColumn<QString>("body");
        QTest::addColumn<bool>("answer");
    }
    for (const char* body : bodies)
        QTest::newRow(body) << body << answer;
}

} // namespace

class AnalysisTest : public QObject {
    Q_OBJECT

private slots:
    void aStoreIsProvedOnlyIfItCannotFail_data()
    {
        addRows(true,
                {"a[y * 64 + x] = 0;", "if (x < n) b[x] = 0;", "b[min(x, n - 1)] = 0;",
                 "if (x >= n) return; b[x] = 0;", "a[twice(x) + 129] = 0;",
                 "for (int i = l; i < n; i += 8) b[i] = 0;", "a[(uchar)b[0]] = 0;",
                 "a[((uint)b[0] + 1) & 7] = 0;", "int i = b[0]; if (i >= 0 && i < 9) a[i] = 0;"});
        addRows(false, {"a[y * 64 + x + 1] = 0;", "if (x <= n) b[x] = 0;", "a[x - 1] = 0;",
                        "a[twice(x) + 130] = 0;", "a[(char)b[0]] = 0;", "(l ? a : b)[60] = 0;",
                        "int i = 0, *p = &i; *p = 256; a[i] = 0;",
                        "int i = 0; again: a[i] = 0; if (++i < 300) goto again;"});
        // A compiler may drop a test or a mask of a signed sum that can overflow.
        addRows(false,
                {"int i = x + 2147483600; if (i >= 2147483600) a[(long)i - 2147483600] = 0;",
                 "int i = b[0] * 3; if (i >= 0 && i < 9) a[i] = 0;", "a[(b[0] + 1) & 7] = 0;",
                 "int kept[1] = {x + 2147483600}, i = kept[0]; if (i >= 0 && i < 9) a[i] = 0;",
                 "int2 both = (int2)(b[0] + 1, 0); a[clamp(both.x, 0, 9)] = 0;",
                 "struct S { int n, v[4]; }; *(global int4*)(((global struct S*)a)->v + 0) = 0;"});
    }

    void aStoreIsProvedOnlyIfItCannotFail()
    {
        QFETCH(QString, body);
        const Analysed kernel(body);
        QTEST(Proofs(*kernel.program, {kernel.step})
                  .isProved(Proofs::Claim::PointerInBounds, *kernel.stores.back().pointer),
              "answer");
    }

    void storesArePrivateOnlyIfNoTwoWorkItemsMeet_data()
    {
        addRows(true, {"a[y * 64 + x] = 0;", "a[x * 4 + y] = 0;", "if (x < n) a[y * n + x] = 0;",
                       "a[2 * (y * 64 + x)] = 0; a[2 * (y * 64 + x) + 1] = 0;",
                       "a[y * 64 + get_group_id(0) * 8 + l] = 0;",
                       "global int* row = a + (y << 6); row[x] = 0;"});
        addRows(false, {"a[x] = 0;", "a[y * 63 + x] = 0;", "a[y * n + x] = 0;",
                        "a[y * 64 + x] = 0; a[y * 64 + x + 1] = 0;", "a[y * 64 + l] = 0;",
                        "a[(uchar)(y * 128 + x)] = 0;", "a[y * 64 + x / 2] = 0;",
                        "int i = y * 64 + x; if (l) i = 0; a[i] = 0;"});
    }

    void storesArePrivateOnlyIfNoTwoWorkItemsMeet()
    {
        QFETCH(QString, body);
        const Analysed kernel(body);
        const Proofs proofs(*kernel.program, {kernel.step});
        LinearForms finder(proofs, kernel.step);
        std::vector<LinearForm> forms;
        for (const Access& store : kernel.stores)
            if (const auto form = finder.ofAccess(store))
                forms.push_back(*form);
        QTEST(forms.size() == kernel.stores.size() && LinearForms::arePrivate(forms), "answer");
    }

    void aPointerHasAllItsTargets_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("targets");
        const std::initializer_list<std::pair<const char*, const char*>> rows{
            {"*(a + x) = 0;", "a"},
            {"(l ? a : &b[1])[0] = 0;", "a b"},
            {"global int* p = a; *p = 0; p = b;", "a b"},
            {"*pick(a, b) = 0;", "b"},
            {"*(global int*)(((ulong)a + 15) & ~15) = 0;", "anywhere"},
            {"*(global int*)4096 = 0;", "anywhere"},
            {"local int* p = t + 1; *p++ = 0;", "t"},
            {"global int* kept[1] = {a}; *kept[0] = 0;", "anywhere"}};
        for (const auto& [body, targets] : rows)
            QTest::newRow(body) << body << targets;
    }

    void aPointerHasAllItsTargets()
    {
        QFETCH(QString, body);
        const Analysed kernel(body);
        const PointsTo::Targets targets = PointsTo({kernel.kernel}).of(*kernel.stores[0].pointer);
        QStringList names;
        for (const Variable* object : targets.objects)
            names << QString::fromStdString(object->name);
        names.sort();
        QTEST(targets.isOpen ? "anywhere" : names.join(' '), "targets");
    }

    void aStoreIsAlikeOnlyIfNoGroupDiffers_data()
    {
        addRows(true, {"t[l] = x;", "if (l < n) t[twice(l)] = 0;",
                       "for (int i = l; i < 64; i += get_local_size(0)) t[i] = 0;"});
        addRows(false, {"t[x % 64] = 0;", "t[get_group_id(0)] = 0;", "t[a[0]] = 0;",
                        "if (x < n) t[l] = 0;", "if (x >= n) return; t[l] = 0;",
                        "int i = 0; if (y) i = 1; t[i] = 0;", "t[twice(y)] = 0;",
                        "for (int i = 0; i < 8; i++) { t[i] = 0; if (i == y) break; }"});
    }

    void aStoreIsAlikeOnlyIfNoGroupDiffers()
    {
        QFETCH(QString, body);
        const Analysed kernel(body);
        QTEST(GroupLikeness(*kernel.program, {kernel.kernel}).isAlike(kernel.stores.back()),
              "answer");
    }

    void twoStoresMeetUnlessABarrierPartsThem_data()
    {
        addRows(true, {"t[0] = 0; t[1] = 0;", "t[0] = 0; barrier(CLK_GLOBAL_MEM_FENCE); t[1] = 0;",
                       "t[0] = 0; if (n) barrier(CLK_LOCAL_MEM_FENCE); t[1] = 0;",
                       "t[0] = 0; barrier(n); t[1] = 0;",
                       "while (n--) { t[0] = 0; barrier(CLK_LOCAL_MEM_FENCE); t[1] = 0; }"});
        addRows(false, {"t[0] = 0; barrier(CLK_LOCAL_MEM_FENCE); t[1] = 0;",
                        "while (n--) { t[0] = 0; barrier(1); t[1] = 0; barrier(3); }"});
    }

    void twoStoresMeetUnlessABarrierPartsThem()
    {
        QFETCH(QString, body);
        const Analysed kernel(body);
        QTEST(BarrierIntervals({kernel.kernel})
                  .mayShareInterval(*kernel.stores.at(0).node, *kernel.stores.at(1).node),
              "answer");
    }
};

QTEST_APPLESS_MAIN(AnalysisTest)
#include "analysis_test.moc"
